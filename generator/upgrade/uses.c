// diff --used-in: finds the report's items in a user's sources.
#include "base/system.h"
#include "emit/marks.h"
#include "upgrade/report.h"
#include "upgrade/sites.h"

// One language's old names, by the word that a caller writes.
typedef struct {
  const Language *language;
  Map calls, extras; // Forms: by their own word, and by those of `also`
  Map members;       // Item, by its letters
} Index;

typedef struct {
  Context *context;
  Report *report;
  Map items; // by name
  VECTOR(Index) indexes;
  Map generated; // the paths that a manifest lists
} Search;

static const char *last_word(Arena *arena, const char *name) {
  Strings words = split(arena, name, ".:`'");
  return words.count ? words.items[words.count - 1] : name;
}

static void add_form(Arena *arena, Map *map, const char *name, const Form *form) {
  const char *word = last_word(arena, name);
  Forms *forms = map_get(map, word);
  if (!forms)
    map_put(arena, map, word, forms = NEW(arena, Forms));
  PUSH(arena, *forms, form);
}

static Index index_of(Arena *arena, const Report *report, const Language *language) {
  Index index = {.language = language};
  EACH (form, language->before.forms) {
    add_form(arena, &index.calls, (*form)->name, *form);
    EACH (word, (*form)->also)
      add_form(arena, &index.extras, *word, *form);
  }
  Items items = all_items(arena, report);
  EACH (item, items) {
    const char *name = map_get(&language->before.members, (*item)->name);
    if (name && (*item)->member)
      map_put(arena, &index.members, letters_of(arena, last_word(arena, name)), *item);
  }
  return index;
}

static void add_use(Arena *arena, Item *item, Use use) {
  use.verdict.reason = use.verdict.reason ? format(arena, "%s", use.verdict.reason) : NULL;
  EACH (known, item->uses)
    if (known->path == use.path && known->line == use.line && known->language == use.language) {
      known->verdict = worse(known->verdict, use.verdict);
      return;
    }
  PUSH(arena, item->uses, use);
}

static Item *item_of(const Search *search, const Form *form) {
  return map_get(&search->items, form->function->schema->name);
}

// Where a call may as well mean an overload that is fine, the compiler will tell, unless the break
// is silent.
static void judge_site(Search *search, const Index *index, const Scope *scope, Readings readings,
                       Use use) {
  Verdict *verdicts = arena_alloc(scope->arena, (readings.count + 1) * sizeof *verdicts);
  bool some_fine = false, some_break = false, some_unchanged = false;
  for (size_t i = 0; i < readings.count; i++) {
    const Reading *reading = &readings.items[i];
    verdicts[i] = reading->exact ? judge_call(scope->arena, index->language, &reading->call)
                                 : judge_form(scope->arena, index->language, reading->call.form);
    some_fine = some_fine || !verdicts[i].breaks;
    some_break = some_break || verdicts[i].breaks;
    some_unchanged = some_unchanged || !item_of(search, reading->call.form);
  }
  search->report->unsure += some_fine && some_break;
  for (size_t i = 0; i < readings.count; i++) {
    Item *item = item_of(search, readings.items[i].call.form);
    use.verdict = verdicts[i];
    if (item && (use.verdict.silent || (use.verdict.breaks ? !some_fine : !some_unchanged)))
      add_use(search->context->arena, item, use);
  }
}

static void search_word(Search *search, const Index *index, const Scope *scope, const Token *word,
                        const char *path) {
  Use use = {path, index->language->name, .line = word->line};
  const Forms *calls = map_get(&index->calls, word->text);
  const Forms *extras = map_get(&index->extras, word->text);
  if (calls) {
    judge_site(search, index, scope, read_site(scope, word, *calls), use);
  } else if (extras && item_of(search, extras->items[0])) {
    use.verdict = judge_form(scope->arena, index->language, extras->items[0]);
    add_use(search->context->arena, item_of(search, extras->items[0]), use);
  }
  Item *member = map_get(&index->members, letters_of(scope->arena, word->text));
  if (member && (is_mark(word - 1, ".") || !map_get(&scope->declared, word->text))) {
    use.verdict = member->impacts.items[index->language - search->report->languages.items].verdict;
    add_use(search->context->arena, member, use);
  }
}

static void search_file(Search *search, const char *path) {
  Arena scratch = {0};
  Context reading = *search->context;
  reading.arena = &scratch;
  const char *text = NULL;
  EACH (index, search->indexes) {
    if (!contains(index->language->before.suffixes, suffix_of(path)))
      continue;
    if (!text && (!(text = read_text(&reading, path)) || is_marked(&scratch, text)))
      break;
    search->report->searched++;
    Tokens tokens = tokenize(&scratch, text, syntax_of(&scratch, index->language->syntaxes, path));
    Scope scope = read_scope(&scratch, tokens);
    EACH (token, tokens)
      if (token->kind == TOKEN_WORD)
        search_word(search, index, &scope, token, path);
  }
  search->context->errors = reading.errors;
  arena_free(&scratch);
}

// Build folders and environments hold other people's code, and copies of the binding.
static bool is_foreign(Arena *arena, const char *folder) {
  static const char *const signs[] = {"pyvenv.cfg", "conda-meta/history", "CMakeCache.txt",
                                      "meson-info/meson-info.json", "project.assets.json"};
  for (size_t i = 0; i < COUNT(signs); i++)
    if (is_file(path_join(arena, folder, signs[i])))
      return true;
  return same(path_name(arena, folder), "dist-newstyle") || is_link(folder);
}

static void search_folder(Search *search, const char *folder) {
  Arena *arena = search->context->arena;
  Manifest manifest = read_manifest(search->context, folder, false);
  EACH (name, manifest.paths)
    map_put(arena, &search->generated, path_join(arena, folder, *name), *name);
  Strings names = list_folder(arena, folder);
  EACH (name, names) {
    const char *path = path_join(arena, folder, *name);
    if (is_folder(path) && !is_foreign(arena, path))
      search_folder(search, path);
    else if (is_file(path) && !map_get(&search->generated, path))
      search_file(search, path);
  }
}

static int compare_uses(const void *left, const void *right) {
  const Use *a = left, *b = right;
  int order = strcmp(a->path, b->path);
  return order ? order : a->line != b->line ? a->line - b->line : strcmp(a->language, b->language);
}

void keep_used(Context *context, Report *report, const char *folder) {
  Arena *arena = context->arena;
  Search search = {context, .report = report};
  Items all = all_items(arena, report);
  EACH (item, all)
    if (!map_get(&search.items, (*item)->name))
      map_put(arena, &search.items, (*item)->name, *item);
  EACH (language, report->languages)
    PUSH(arena, search.indexes, index_of(arena, report, language));
  report->used_in = folder;
  if (is_file(folder))
    search_file(&search, folder);
  else
    search_folder(&search, folder);

  EACH (item, report->deprecated) {
    const Item *changed = map_get(&search.items, (*item)->name);
    if (changed != *item)
      EACH (use, changed->uses)
        PUSH(arena, (*item)->uses, ((Use){use->path, use->language, .line = use->line}));
  }

  Items *lists[] = {&report->added,   &report->removed, &report->changed,
                    &report->members, &report->queries, &report->deprecated};
  for (size_t i = 0; i < COUNT(lists); i++) {
    Items used = {0};
    EACH (item, *lists[i]) {
      SORT((*item)->uses, compare_uses);
      // An operator that takes over from the runtime is no news to its callers.
      if ((*item)->uses.count && (lists[i] != &report->added || verdict_of(*item).breaks))
        PUSH(arena, used, *item);
    }
    *lists[i] = used;
  }
}
