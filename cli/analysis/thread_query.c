#include "cli/analysis/thread_query.h"

#include "cli/base/message.h"
#include "common/filter/filter.h"

#include <bsd/stdlib.h>
#include <string.h>

static enum filter_likeness compare_thread(const char *text, const struct tree *tree,
                                           const struct profile_thread *thread)
{
    if ((thread->tid && strtonum(text, 1, UINT32_MAX, NULL) == thread->tid) ||
        strcmp(text, tree_thread_name(tree, thread)) == 0)
        return FILTER_SAME;
    return filter_compare_name(text, tree_name_or(tree, thread->name, "thread"), NULL);
}

void thread_query_match(struct thread_query *query, const struct tree *tree, bool *chosen)
{
    bool found = false;

    for (enum filter_likeness wanted = FILTER_SAME; !found && wanted != FILTER_UNLIKE; wanted--) {
        for (size_t i = 0; i < tree->profile->thread_count; i++) {
            if (compare_thread(query->text, tree, &tree->profile->threads[i]) == wanted)
                found = chosen[i] = true;
        }
    }
    query->has_matched |= found;
}

void thread_query_check(const struct thread_query *query)
{
    if (!query->has_matched)
        message_exit("--thread: no thread has the name or id '%s'; 'ttrace report --by thread' "
                     "lists them",
                     query->text);
}
