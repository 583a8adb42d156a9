#include <stdio.h>

int main(void)
{
    puts("aicsim " AICSIM_VERSION);
    return 0;
}
