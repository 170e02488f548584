#include "cli/base/command.h"

int command_error_status = STATUS_ERROR;
