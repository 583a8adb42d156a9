library_sources += files('../diagnostics/findings.c')
