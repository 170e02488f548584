// Uses each argument as a thread's name, a span's, a scope's, its category and its detail.
#include <ttrace.h>

int main(int count, char **texts)
{
    for (int at = 1; at < count; at++) {
        ttrace_span span = ttrace_span_begin(texts[at]);
        TTRACE_SCOPE_DYNAMIC(texts[at], texts[at]);

        TTRACE_DETAIL("%s", texts[at]);
        ttrace_thread_name(texts[at]);
        ttrace_span_end(span);
    }
    return 0;
}
