package dev.tend.service.template.interpreter;

import dev.tend.api.graph.Spelling;
import dev.tend.service.template.interpreter.TemplateLexer.Tag;
import dev.tend.service.template.interpreter.TemplateLexer.Token;
import dev.tend.service.template.runtime.RenderState;
import dev.tend.service.template.runtime.TemplateException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import org.jspecify.annotations.Nullable;

/** Nests a template's text and tags into statements, and checks that each block is closed. */
record TemplateParser(Deque<Token> tokens, RenderState state) {
  private static final List<String> STATEMENTS =
      List.of("if", "elif", "else", "for", "set", "macro", "raw");
  private static final Set<String> BODY_ENDS =
      Set.of("elif", "else", "endif", "endfor", "endset", "endmacro", "endraw");

  /** The state is moved to the line of a mistake before that is thrown. */
  static List<Statement> parse(String source, RenderState state) {
    var parser =
        new TemplateParser(new ArrayDeque<>(new TemplateLexer(source, state).tokenize()), state);
    List<Statement> statements = parser.body();
    if (parser.tokens.peek() instanceof Tag stray) {
      throw parser.misplaced(stray, "this ends a block that was never started");
    }
    return statements;
  }

  /** Reads up to the end of the template, or a tag that ends a body, and leaves that unread. */
  private List<Statement> body() {
    List<Statement> body = new ArrayList<>();
    while (!tokens.isEmpty()
        && !(tokens.peek() instanceof Tag next && BODY_ENDS.contains(next.name()))) {
      Token token = tokens.remove();
      body.add(token instanceof Tag tag ? statement(tag) : ((Token.Complete) token).statement());
    }
    return body;
  }

  private Statement statement(Tag tag) {
    return switch (tag.name()) {
      case "if" -> ifStatement(tag);
      case "for" -> new Statement.For(tag.head(), tag.line(), body(), elseBodyAndEnd(tag));
      case "macro" -> new Statement.MacroDefinition(tag.head(), tag.line(), bodyAndEnd(tag));
      case "set" -> {
        Matcher block = Statement.SetBlock.HEAD.matcher(tag.head());
        yield block.matches()
            ? new Statement.SetBlock(block.group(1), tag.head(), tag.line(), bodyAndEnd(tag))
            : new Statement.SetValue(tag.head(), tag.line());
      }
      case "raw" ->
          throw mistake(tag, "write {% raw %} in lower case, with nothing else in the tag");
      default -> {
        String hint = Spelling.hint(tag.name(), STATEMENTS);
        throw mistake(tag, "templates have no statement \"" + tag.name() + "\"" + hint);
      }
    };
  }

  private Statement ifStatement(Tag start) {
    List<Statement.Branch> branches = new ArrayList<>();
    for (Tag tag = start; tag != null; tag = take("elif")) {
      branches.add(new Statement.Branch(tag.head(), tag.line(), body()));
    }
    return new Statement.If(branches, elseBodyAndEnd(start));
  }

  private List<Statement> elseBodyAndEnd(Tag start) {
    Tag elseTag = take("else");
    if (elseTag != null && !elseTag.head().isBlank()) {
      throw mistake(elseTag, "{% else %} takes no condition; write {% elif ... %}");
    }
    List<Statement> body = body();
    if (tokens.peek() instanceof Tag late
        && (late.name().equals("else")
            || (late.name().equals("elif") && start.name().equals("if")))) {
      throw mistake(late, "this {% " + late.name() + " %} comes after the {% else %}; move it up");
    }
    takeEnd(start);
    return body;
  }

  private List<Statement> bodyAndEnd(Tag start) {
    List<Statement> body = body();
    takeEnd(start);
    return body;
  }

  private void takeEnd(Tag start) {
    if (take("end" + start.name()) == null) {
      throw misplaced(
          tokens.peek() instanceof Tag other ? other : start,
          "a block is not closed; each {% if %} needs its {% endif %}, and so on");
    }
  }

  private @Nullable Tag take(String name) {
    return tokens.peek() instanceof Tag next && next.name().equals(name)
        ? (Tag) tokens.remove()
        : null;
  }

  private TemplateException misplaced(Tag tag, String message) {
    boolean isBranch = tag.name().equals("else") || tag.name().equals("elif");
    return mistake(
        tag, isBranch ? "this {% " + tag.name() + " %} belongs to no {% if %}" : message);
  }

  private TemplateException mistake(Tag tag, String message) {
    state.moveToLine(tag.line());
    return new TemplateException(message);
  }
}
