#include "plugin/back_end.h"

#include "common/abi/abi.h"
#include "plugin/own_path.h"

const char *back_end_path(void)
{
    return own_path();
}

const char *back_end_runtime_path(void)
{
    static const char *path;

    if (!path)
        path = own_path_beside(1, TTRACE_SONAME);
    return path;
}
