/* The calls of ttrace.h. */
#ifndef TTRACE_API_H
#define TTRACE_API_H

#include "ttrace.h"

extern const struct ttrace_api api;

#endif
