#include "app.h"

int main(void)
{
    return area(twice(2)) - perimeter(twice(2));
}
