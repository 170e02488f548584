#include "cli/arithmetic/profile_copy.h"
