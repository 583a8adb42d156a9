foreach name : part_header_names
  configure_file(input: part_header, output: name, copy: true, install_dir: generated_install_dir / 'basic_api')
endforeach
