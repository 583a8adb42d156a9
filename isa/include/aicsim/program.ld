/* Keeps a whole program's constructors from dlopen. They may call ACL, so the shim runs them once it has a device. */
SECTIONS
{
    .aicsim_constructors : ALIGN(8)
    {
        HIDDEN(aicsim_constructors = .);
        KEEP(*(SORT_BY_INIT_PRIORITY(.init_array.*)))
        KEEP(*(.init_array))
        HIDDEN(aicsim_constructors_end = .);
    }
}
INSERT AFTER .data;
