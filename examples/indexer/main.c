#include "indexer.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <ttrace.h>

enum { WORKERS = 3, DOCUMENTS = 120 };

struct worker {
    pthread_t thread;
    const char *name;
    size_t term_count;
    char text[DOCUMENT_SIZE];
    struct node nodes[DOCUMENT_SIZE / 2];
    struct index index;
};

static atomic_int documents_taken;

TTRACE_IN("worker") static void process_document(struct worker *worker, int number)
{
    TTRACE_DETAIL("document %d", number);

    generate_document(worker->text, number);
    index_document(&worker->index, parse_document(worker->text, worker->nodes));
    size_t count = index_terms(&worker->index);
    sort_terms(worker->index.terms, count);
    worker->term_count += count;
}

static void *work(void *argument)
{
    struct worker *worker = argument;

    ttrace_thread_name(worker->name);
    for (int number; (number = atomic_fetch_add(&documents_taken, 1)) < DOCUMENTS;)
        process_document(worker, number);
    return NULL;
}

int main(void)
{
    static const char *const names[WORKERS] = {"worker 1", "worker 2", "worker 3"};
    static struct worker workers[WORKERS];
    size_t term_count = 0;

    for (int i = 0; i < WORKERS; i++) {
        workers[i].name = names[i];
        if (pthread_create(&workers[i].thread, NULL, work, &workers[i]) != 0)
            return 1;
    }
    for (int i = 0; i < WORKERS; i++) {
        pthread_join(workers[i].thread, NULL);
        term_count += workers[i].term_count;
    }
    printf("indexed %d documents, with %zu terms, on %d threads\n", DOCUMENTS, term_count, WORKERS);
    return 0;
}
