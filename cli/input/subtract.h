#include "cli/arithmetic/subtract.h"
