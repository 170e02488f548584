#include "cli/input/input.h"
