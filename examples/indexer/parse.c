#include "indexer.h"

struct parser {
    const char *at;
    struct node *free_node;
};

static struct node *parse_node(struct parser *parser)
{
    struct node *node = parser->free_node++;

    *node = (struct node){0};
    if (*parser->at != '(') {
        node->word = string_take_word(&parser->at);
        return node;
    }
    parser->at++;
    for (struct node **link = &node->first_child; *parser->at != ')'; link = &(*link)->next)
        *link = parse_node(parser);
    parser->at++;
    return node;
}

struct node *parse_document(const char *text, struct node *nodes)
{
    return parse_node(&(struct parser){text, nodes});
}
