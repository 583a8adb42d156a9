#include "sim/cli/commands.h"
