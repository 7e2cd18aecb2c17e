#include "upgrade/tokens.h"

typedef struct {
  const char *text;
  int line;
} Piece;

typedef struct {
  Arena *arena;
  const Syntax *syntax;
  const char *at;
  int line;
  VECTOR(Piece) pieces; // still to be read
} Lexer;

static void advance(Lexer *lexer, size_t count) {
  for (; count && *lexer->at; count--)
    lexer->line += *lexer->at++ == '\n';
}

static bool skip(Lexer *lexer, const char *text) {
  bool found = text && starts_with(lexer->at, text);
  advance(lexer, found ? strlen(text) : 0);
  return found;
}

static bool skip_comment(Lexer *lexer) {
  const Syntax *syntax = lexer->syntax;
  if (skip(lexer, syntax->line)) {
    advance(lexer, strcspn(lexer->at, "\n"));
    return true;
  }
  if (starts_with(lexer->at, "(*)") || !skip(lexer, syntax->open)) // F#'s product
    return false;
  for (int depth = 1; depth && *lexer->at;)
    if (skip(lexer, syntax->close))
      depth--;
    else if (syntax->nests && skip(lexer, syntax->open))
      depth++;
    else
      advance(lexer, 1);
  return true;
}

// Sets aside the code from here to the bracket that closes `brackets[0]`.
static void defer_code(Lexer *lexer, const char *brackets) {
  size_t length = 0;
  for (int depth = 1; lexer->at[length] && lexer->at[length] != '\n'; length++)
    if (!(depth += (lexer->at[length] == brackets[0]) - (lexer->at[length] == brackets[1])))
      break;
  PUSH(lexer->arena, lexer->pieces,
       ((Piece){copy_bytes(lexer->arena, lexer->at, length), lexer->line}));
  advance(lexer, length);
}

static const char *read_string(Lexer *lexer) {
  bool interpolated = skip(lexer, "$"), verbatim = skip(lexer, "@") || *lexer->at == '`';
  const char *quote = *lexer->at == '`' ? "`" : starts_with(lexer->at, "\"\"\"") ? "\"\"\"" : "\"";
  skip(lexer, quote);
  const char *start = lexer->at;
  while (*lexer->at && !starts_with(lexer->at, quote))
    if (!verbatim && skip(lexer, "\\("))
      defer_code(lexer, "()");
    else if (interpolated && !starts_with(lexer->at, "{{") && skip(lexer, "{"))
      defer_code(lexer, "{}");
    else
      advance(lexer, (!verbatim && *lexer->at == '\\') || starts_with(lexer->at, "{{") ? 2 : 1);
  const char *text = copy_bytes(lexer->arena, start, (size_t)(lexer->at - start));
  skip(lexer, quote);
  return text;
}

static size_t word_length(const char *at) {
  size_t length = 0;
  while (is_word(at[length]) || (unsigned char)at[length] > 127 ||
         (is_digit(*at) && at[length] == '.' && is_digit(at[length + 1])))
    length++;
  return length;
}

static size_t mark_length(const char *at) {
  static const char *const pairs[] = {"::", ":=", "<-", "==", "[|", "|]", ".."};
  for (size_t i = 0; i < COUNT(pairs); i++)
    if (starts_with(at, pairs[i]))
      return 2;
  // A character, which may be a quote or a bracket.
  size_t end = *at == '\'' && at[1] ? 2 + (at[1] == '\\' && at[2]) : 0;
  return end && at[end] == '\'' ? end + 1 : 1;
}

static Token read_token(Lexer *lexer, bool spaced) {
  Token token = {TOKEN_MARK, .line = lexer->line, .spaced = spaced};
  const char *at = lexer->at;
  if (*at == '"' || starts_with(at, "$\"") || starts_with(at, "@\"") || *at == '`') {
    token.kind = TOKEN_STRING;
    token.text = read_string(lexer);
    return token;
  }
  size_t length = word_length(at);
  token.text = copy_bytes(lexer->arena, at, length ? length : mark_length(at));
  if (length)
    token.kind = !is_digit(*at) ? TOKEN_WORD : strchr(token.text, '.') ? TOKEN_FLOAT : TOKEN_INT;
  advance(lexer, strlen(token.text));
  if (token.kind == TOKEN_WORD) // Haskell's primes
    advance(lexer, strspn(lexer->at, "'"));
  return token;
}

static void add_gap(Arena *arena, Tokens *tokens) {
  for (int i = 0; i < 2; i++)
    PUSH(arena, *tokens, ((Token){TOKEN_END, .text = ""}));
}

Tokens tokenize(Arena *arena, const char *text, const Syntax *syntax) {
  static const Syntax unknown = {.line = "//"};
  Lexer lexer = {arena, .syntax = syntax ? syntax : &unknown};
  PUSH(arena, lexer.pieces, ((Piece){text, 1}));
  Tokens tokens = {0};
  add_gap(arena, &tokens);
  for (size_t i = 0; i < lexer.pieces.count; i++) {
    lexer.at = lexer.pieces.items[i].text;
    lexer.line = lexer.pieces.items[i].line;
    for (bool spaced = true; *lexer.at;)
      if (*lexer.at == '`' && !lexer.syntax->backticks_quote) {
        advance(&lexer, 1); // it only lets a keyword be a name
      } else if (skip_comment(&lexer)) {
        spaced = true;
      } else if ((unsigned char)*lexer.at <= ' ') {
        advance(&lexer, 1);
        spaced = true;
      } else {
        PUSH(arena, tokens, read_token(&lexer, spaced));
        spaced = false;
      }
    add_gap(arena, &tokens);
  }
  return tokens;
}
