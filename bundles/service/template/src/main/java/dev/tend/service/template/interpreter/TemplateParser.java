package dev.tend.service.template.interpreter;

import dev.tend.api.graph.Spelling;
import dev.tend.service.template.interpreter.TemplateLexer.Tag;
import dev.tend.service.template.interpreter.TemplateLexer.Token;
import dev.tend.service.template.runtime.RenderState;
import dev.tend.service.template.runtime.SizeLimits;
import dev.tend.service.template.runtime.TemplateException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Nests a template's text and tags into statements, and checks that each block is closed. */
final class TemplateParser {
  private static final List<String> STATEMENTS =
      List.of(
          "if elif else for set with filter macro call block extends include import from raw"
              .split(" "));
  private static final Set<String> BODY_ENDS =
      Set.of(
          ("elif else endif endfor endset endwith endfilter endmacro endcall endblock endraw"
                  + " endautoescape")
              .split(" "));

  private final List<Token> allTokens;
  private final Deque<Token> tokens;
  private final Map<String, LinkStatements.Block> blocks = new HashMap<>();
  private final RenderState state;
  private int depth;

  private TemplateParser(List<Token> tokens, RenderState state) {
    this.allTokens = tokens;
    this.tokens = new ArrayDeque<>(tokens);
    this.state = state;
  }

  /** The state is moved to the line of a mistake before that is thrown. */
  static ParsedTemplate parse(List<Token> tokens, HeaderSettings settings, RenderState state) {
    var parser = new TemplateParser(tokens, state);
    List<Statement> statements = parser.body();
    if (parser.tokens.peek() instanceof Tag stray) {
      throw parser.misplaced(stray, "this ends a block that was never started");
    }
    return new ParsedTemplate(statements, parser.blocks, settings);
  }

  /** Reads up to the end of the template, or a tag that ends a body, and leaves that unread. */
  private List<Statement> body() {
    List<Statement> body = new ArrayList<>();
    while (!tokens.isEmpty()
        && !(tokens.peek() instanceof Tag next && BODY_ENDS.contains(next.name()))) {
      Token token = tokens.remove();
      if (token instanceof Token.Text(String text)) {
        body.add(new Statement.Text(text));
      } else if (token instanceof Token.Print(String expression, int line)) {
        body.add(new Statement.Print(TagContent.expression(expression, line)));
      } else {
        Tag tag = (Tag) token;
        state.moveToLine(tag.line());
        SizeLimits.checkNesting(++depth);
        body.add(statement(tag));
        depth--;
      }
    }
    return body;
  }

  private Statement statement(Tag tag) {
    return switch (tag.name()) {
      case "if" -> ifStatement(tag);
      case "for" -> new ForStatement(tag, body(), elseBodyAndEnd(tag));
      case "set" ->
          AssignmentStatements.startsBlock(tag)
              ? AssignmentStatements.setBlock(tag, bodyAndEnd(tag))
              : AssignmentStatements.set(tag);
      case "with" -> AssignmentStatements.with(tag, bodyAndEnd(tag));
      case "filter" -> AssignmentStatements.filter(tag, bodyAndEnd(tag));
      case "macro" -> Macro.definition(tag, macroBody(tag));
      case "call" -> Macro.callBlock(tag, macroBody(tag));
      case "block" -> block(tag);
      case "extends" -> LinkStatements.extend(tag);
      case "include" -> LinkStatements.include(tag);
      case "import" -> LinkStatements.importAll(tag);
      case "from" -> LinkStatements.importNames(tag);
      case "print" -> new Statement.Print(TagContent.expression(tag.head(), tag.line()));
      case "autoescape" -> {
        if (!tag.head().strip().equalsIgnoreCase("false")) {
          throw mistake(tag, "nothing is escaped by itself; add | escape to each value instead");
        }
        yield AssignmentStatements.with(new Tag(tag.name(), "", tag.line()), bodyAndEnd(tag));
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
      var condition = TagContent.expression(withoutColon(tag.head()), tag.line());
      branches.add(new Statement.Branch(condition, body()));
    }
    return new Statement.If(branches, elseBodyAndEnd(start));
  }

  /** Jinja lets a tag that opens a body end in a colon, as Python's statements do. */
  private static String withoutColon(String head) {
    String text = head.stripTrailing();
    return text.endsWith(":") ? text.substring(0, text.length() - 1) : text;
  }

  private Statement block(Tag tag) {
    Matcher head =
        Pattern.compile("\\s*(\\w+)(\\s+scoped)?(\\s+required)?").matcher(withoutColon(tag.head()));
    if (!head.matches()) {
      throw mistake(tag, "a block is written {% block NAME %}, with letters, digits and _");
    }
    String name = head.group(1);
    var block =
        new LinkStatements.Block(
            name, tag.line(), head.group(2) != null, head.group(3) != null, bodyAndEnd(tag));
    if (blocks.put(name, block) != null) {
      throw mistake(
          tag,
          "there are two blocks \"" + name + "\"; to repeat one, write {{ self." + name + "() }}");
    }
    return block;
  }

  /** Reads a macro's body, and finds the special names that it uses. */
  private Macro.Body macroBody(Tag start) {
    int first = allTokens.size() - tokens.size();
    List<Statement> body = bodyAndEnd(start);
    Set<String> specialNames = new HashSet<>();
    for (Token token : allTokens.subList(first, allTokens.size() - tokens.size())) {
      String code =
          token instanceof Tag tag
              ? tag.head()
              : token instanceof Token.Print it ? it.expression() : "";
      for (String name : Macro.SPECIAL_NAMES) {
        if (code.contains(name) && code.matches("(?s)(.*[^\\w.'\"])?" + name + "\\b.*")) {
          specialNames.add(name);
        }
      }
    }
    return new Macro.Body(body, specialNames);
  }

  private List<Statement> elseBodyAndEnd(Tag start) {
    Tag elseTag = take("else");
    if (elseTag != null && !withoutColon(elseTag.head()).isBlank()) {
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
