#include "runtime/recording/rules.h"

#include "runtime/base/pool.h"
#include "runtime/recording/names.h"
#include "runtime/recording/records.h"

#include <string.h>

static struct pool names, matched;
static uint32_t published_generation;

void rules_add(const char *list)
{
    uint32_t known = names.count + matched.count;

    for (size_t length; (length = strlen(list)); list += length + 1) {
        pool_add(&names, list + 1, length - 1);
        if (*list == '+')
            pool_add(&matched, list + 1, length - 1);
    }
    if (names.count + matched.count != known)
        published_generation = 0;
    rules_publish();
}

static struct recording_rule *record_of(struct pool_item *name)
{
    if (name->generation == records.generation)
        return records_at(name->ref);

    recording_ref text = names_write_text(name->bytes, name->size);
    struct recording_rule *rule = text ? records_take(sizeof *rule) : NULL;
    if (!rule)
        return NULL;
    *rule = (struct recording_rule){text, records.header->rules, true};
    records_publish(&records.header->rules, rule);
    name->ref = records_ref(rule);
    name->generation = records.generation;
    return rule;
}

void rules_publish(void)
{
    if (!records.header || published_generation == records.generation)
        return;
    published_generation = records.generation;
    for (uint32_t id = POOL_FIRST_ID; pool_has(&names, id); id++) {
        struct pool_item *name = pool_item(&names, id);
        struct recording_rule *rule = record_of(name);

        if (rule)
            rule->matched = pool_find(&matched, name->bytes, name->size) != 0;
    }
}
