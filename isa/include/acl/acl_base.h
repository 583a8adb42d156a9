// The vendor spreads the runtime over several headers.
#include "acl/acl.h"
