#include "fake_run.h"

#include "common/recording/recording_reader.h"
#include "runtime/recording/records.h"

#include <pthread.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include <cmocka.h>

uint64_t fake_counter = 1ULL << 40;
bool fake_counter_is_invariant;

const char *const function_names[] = {"parse", "emit", "helper", "leaf"};
const char *const function_categories[] = {"parser", "codegen", "", ""};
struct ttrace_module module;
struct ttrace_slot slots[FUNCTIONS];

static struct profile profile;

void fake_run_start(bool invariant_counter)
{
    static const struct ttrace_unit unit = {sizeof unit,
                                            TTRACE_ABI,
                                            &module,
                                            slots,
                                            "t10\0parse\0\0app.c\0parser\0"
                                            "t20\0emit\0\0\0codegen\0"
                                            "t30\0helper\0\0\0\0"
                                            "t40\0leaf\0\0\0\0",
                                            NULL,
                                            NULL,
                                            NULL};

    clearenv();
    setenv("TTRACE_OUTPUT", "hooks-%p.json", true);
    fake_counter_is_invariant = invariant_counter;
    ttrace_enroll(&unit, NULL);
}

void fake_run_end(void)
{
    records_close(true);
}

const struct profile *fake_run_thread(void *(*body)(void *), void *argument)
{
    pthread_t thread;
    struct timespec now;
    uint32_t format;

    assert_int_equal(pthread_create(&thread, NULL, body, argument), 0);
    assert_int_equal(pthread_join(thread, NULL), 0);
    clock_gettime(CLOCK_MONOTONIC, &now);

    struct recording_source source = {records.header, records.header->size,
                                      now.tv_sec * 1000000000ULL + now.tv_nsec, true, NULL};
    profile_free(&profile);
    assert_int_equal(recording_read(&source, &profile, &format), RECORDING_OK);
    return &profile;
}

bool fake_run_owns(const struct profile_node *node)
{
    return node->thread == profile.thread_count - 1;
}

void fake_run_path(const struct profile_node *node, char path[PATH_SIZE])
{
    path[0] = '\0';
    if (node->parent != PROFILE_NO_PARENT)
        fake_run_path(&profile.nodes[node->parent], path);

    size_t length = strlen(path);
    if (node->kind == PROFILE_DETAIL)
        snprintf(path + length, PATH_SIZE - length, "#%s", profile_text(&profile, node->detail));
    else
        snprintf(path + length, PATH_SIZE - length, "/%s@%s",
                 profile_text(&profile, profile.sites[node->site].name),
                 profile_text(&profile, node->category));
}
