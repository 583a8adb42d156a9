// A build with this macro warns, under this rule, of integers that the kernel's own arithmetic cuts or wraps.
#pragma once

#define WATCH_INTEGERS_MACRO "__AICSIM_WATCH_INTEGERS__"
#define WATCH_INTEGERS_RULE "lost-bits"
