#ifndef TTRACE_INPUT_PURPOSE_H
#define TTRACE_INPUT_PURPOSE_H

/* What the figures are for. Each refuses all that the one before it does. */
enum input_purpose {
    INPUT_FOR_SUM,
    INPUT_FOR_MEAN, /* refuses a folder whose runs cannot be told apart */
    INPUT_FOR_GATE, /* refuses a recording that its process never began */
};

#endif
