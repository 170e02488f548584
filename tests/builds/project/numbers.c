#include "app.h"

#include <ttrace.h>

TTRACE_IN("numbers") int twice(int number)
{
    return 2 * number;
}
