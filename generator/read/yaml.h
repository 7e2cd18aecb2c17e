// A YAML file as a tree whose nodes know their place. Every YAML input is read through this, so
// all have the same limits and the same messages.
#pragma once

#include "base/context.h"

enum { DEEPEST_YAML = 32, MOST_YAML_NODES = 2000000 }; // an alias counts as all that it names

typedef enum { NODE_NULL, NODE_TEXT, NODE_LIST, NODE_MAP } NodeKind;

typedef struct Node Node;

typedef struct {
  const Node *key, *value; // the key is text
} Pair;

typedef VECTOR(const Node *) Nodes;
typedef VECTOR(Pair) Pairs;

struct Node {
  NodeKind kind;
  Location where;
  const char *text;
  Nodes items;
  Pairs pairs;
  size_t weight; // how many nodes this is with its aliases expanded
};

// Returns NULL after reporting an error. An empty file is a null node.
const Node *read_yaml(Context *context, const char *path);

// The functions below take NULL, or a null node, as absent. They report a node of another kind,
// calling it `what`, and then treat it as absent too.
const char *node_text(Context *context, const Node *node, const char *what);
bool node_flag(Context *context, const Node *node, const char *what);
Pairs node_pairs(Context *context, const Node *node, const char *what);

// A list of texts. One text stands for a list of one.
Nodes node_texts(Context *context, const Node *node, const char *what);

// Returns NULL unless `map` is a map that has the key.
const Node *node_get(const Node *map, const char *key);

// Reports each key of `map` that is not among the space-separated `known`.
void refuse_unknown_keys(Context *context, const Node *map, const char *known);
