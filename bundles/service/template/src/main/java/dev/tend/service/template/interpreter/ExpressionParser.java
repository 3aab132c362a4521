package dev.tend.service.template.interpreter;

import dev.tend.service.template.interpreter.Expression.Attribute;
import dev.tend.service.template.interpreter.Expression.Binary;
import dev.tend.service.template.interpreter.Expression.Conditional;
import dev.tend.service.template.interpreter.Expression.Constant;
import dev.tend.service.template.interpreter.Expression.FilterCall;
import dev.tend.service.template.interpreter.Expression.FunctionCall;
import dev.tend.service.template.interpreter.Expression.ListLiteral;
import dev.tend.service.template.interpreter.Expression.MapLiteral;
import dev.tend.service.template.interpreter.Expression.MethodCall;
import dev.tend.service.template.interpreter.Expression.Named;
import dev.tend.service.template.interpreter.Expression.Negative;
import dev.tend.service.template.interpreter.Expression.Not;
import dev.tend.service.template.interpreter.Expression.Parenthesized;
import dev.tend.service.template.interpreter.Expression.ShortCircuit;
import dev.tend.service.template.interpreter.Expression.Slice;
import dev.tend.service.template.interpreter.Expression.Subscript;
import dev.tend.service.template.interpreter.Expression.TestCall;
import dev.tend.service.template.interpreter.Expression.TupleLiteral;
import dev.tend.service.template.interpreter.Expression.Variable;
import dev.tend.service.template.interpreter.ExpressionLexer.Token;
import dev.tend.service.template.interpreter.ExpressionLexer.TokenType;
import dev.tend.service.template.runtime.NoneValue;
import dev.tend.service.template.runtime.OmittedValue;
import dev.tend.service.template.runtime.TemplateException;
import dev.tend.service.template.runtime.TypedScalar;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Parses an expression by recursive descent. There is a method for each level of precedence, from
 * the loosest to the tightest. Besides Jinja's spellings it takes {@code &&}, {@code ||}, {@code
 * !}, {@code null} and {@code a ? b : c}.
 */
final class ExpressionParser {
  private static final Expression NONE = new Constant(NoneValue.NONE);
  private static final Map<String, Expression> CONSTANTS =
      Map.of(
          "true", new Constant(true),
          "True", new Constant(true),
          "false", new Constant(false),
          "False", new Constant(false),
          "none", NONE,
          "None", NONE,
          "null", NONE);
  private static final Set<String> KEYWORDS = Set.of("and", "or", "not", "if", "else", "in");
  private static final Set<String> COMPARISONS = Set.of("==", "!=", "<", "<=", ">", ">=", "in");

  private final String source;
  private final List<Token> tokens;
  private int position;

  private ExpressionParser(String source) {
    this.source = source;
    this.tokens = ExpressionLexer.tokenize(source);
  }

  static Expression parse(String source) {
    ExpressionParser parser = new ExpressionParser(source);
    Expression expression = parser.conditional();
    if (parser.next().type() != TokenType.END) {
      throw parser.unreadable();
    }
    return expression;
  }

  static TemplateException singleEqualsSign() {
    return new TemplateException("a single = compares nothing; write ==");
  }

  private Expression conditional() {
    Expression first = or();
    if (take("if")) {
      Expression condition = conditional();
      Expression otherwise = take("else") ? conditional() : new Constant(OmittedValue.OMITTED);
      return new Conditional(condition, first, otherwise);
    } else if (take("?")) {
      Expression ifTrue = conditional();
      expect(":");
      return new Conditional(first, ifTrue, conditional());
    }
    return first;
  }

  private Expression or() {
    Expression left = and();
    while (take("or") || take("||")) {
      left = new ShortCircuit(true, left, and());
    }
    return left;
  }

  private Expression and() {
    Expression left = negatedComparison();
    while (take("and") || take("&&")) {
      left = new ShortCircuit(false, left, negatedComparison());
    }
    return left;
  }

  /** {@code not a in b} denies the whole comparison. */
  private Expression negatedComparison() {
    return take("not") || take("!") ? new Not(negatedComparison()) : comparison();
  }

  private Expression comparison() {
    Expression left = sum();
    String operator = takeComparison();
    if (operator == null) {
      return left;
    }
    Expression right = sum();
    if (takeComparison() != null) {
      throw new TemplateException("comparisons cannot be chained; join them with \"and\"");
    }
    return new Binary(operator, left, right);
  }

  private @Nullable String takeComparison() {
    if (isNext("=")) {
      throw singleEqualsSign();
    } else if (take("not")) {
      expect("in");
      return "not in";
    }
    return next().type() != TokenType.STRING && COMPARISONS.contains(next().text())
        ? advance()
        : null;
  }

  private Expression sum() {
    Expression left = product();
    while (isNext("+") || isNext("-") || isNext("~")) {
      left = new Binary(advance(), left, product());
    }
    return left;
  }

  private Expression product() {
    Expression left = power();
    while (isNext("*") || isNext("/") || isNext("//") || isNext("%")) {
      left = new Binary(advance(), left, power());
    }
    return left;
  }

  /** As in Jinja, and unlike in Python, powers group from the left. */
  private Expression power() {
    Expression left = filtered();
    while (isNext("**")) {
      left = new Binary(advance(), left, filtered());
    }
    return left;
  }

  private Expression filtered() {
    Expression subject = unary();
    while (take("|")) {
      subject = new FilterCall(subject, name(), take("(") ? items(")") : List.of());
    }
    while (take("is")) {
      subject = take("not") ? new Not(test(subject)) : test(subject);
    }
    return subject;
  }

  /** A test's one argument needs no brackets, so several in brackets are first read as a tuple. */
  private Expression test(Expression subject) {
    boolean reserved = COMPARISONS.contains(next().text()) || CONSTANTS.containsKey(next().text());
    String test = reserved && next().type() != TokenType.STRING ? advance() : name();
    if (!startsValue()) {
      return new TestCall(subject, test, List.of());
    }
    Expression argument = subscripted();
    return new TestCall(
        subject,
        test,
        argument instanceof TupleLiteral tuple && !test.equals("in")
            ? tuple.items()
            : List.of(argument));
  }

  private Expression unary() {
    if (take("-")) {
      return new Negative(unary());
    }
    return take("not") || take("!") ? new Not(unary()) : subscripted();
  }

  private Expression subscripted() {
    Expression value = primary();
    while (true) {
      if (take(".")) {
        if (next().type() != TokenType.NAME) {
          throw unreadable();
        }
        String name = advance();
        value = take("(") ? new MethodCall(value, name, items(")")) : new Attribute(value, name);
      } else if (take("[")) {
        value = subscript(value);
      } else {
        return value;
      }
    }
  }

  private Expression subscript(Expression container) {
    Expression start = isNext(":") ? NONE : conditional();
    if (take(":")) {
      Expression end = isNext("]") ? NONE : conditional();
      expect("]");
      return new Slice(container, start, end);
    }
    expect("]");
    if (isNext("(")) {
      throw new TemplateException("an item of a list or map cannot be called");
    }
    return new Subscript(container, start);
  }

  private boolean startsValue() {
    return switch (next().type()) {
      case NAME -> !KEYWORDS.contains(next().text());
      case SYMBOL, END -> isNext("(") || isNext("[") || isNext("{");
      case STRING, INTEGER, FLOAT -> true;
    };
  }

  private Expression primary() {
    Token token = next();
    if (token.type() == TokenType.STRING) {
      return new Constant(advance());
    } else if (token.type() == TokenType.INTEGER || token.type() == TokenType.FLOAT) {
      return new Constant(number(token.type(), advance()));
    } else if (take("(")) {
      List<Expression> items = items(")");
      Token last = tokens.get(position - 2);
      return items.size() == 1 && !is(last, ",")
          ? new Parenthesized(items.getFirst())
          : new TupleLiteral(items);
    } else if (take("[")) {
      return new ListLiteral(items("]"));
    } else if (take("{")) {
      return mapLiteral();
    } else if (CONSTANTS.containsKey(token.text())) {
      return Objects.requireNonNull(CONSTANTS.get(advance()));
    }
    String name = name();
    return take("(") ? new FunctionCall(name, items(")")) : new Variable(name);
  }

  /** {@code 1.10} and {@code 0644} keep their spelling, as they do in a variable. */
  private Object number(TokenType type, String text) {
    if (type == TokenType.FLOAT) {
      Double fraction = Double.valueOf(text);
      return text.contains("e") || text.contains("E") ? fraction : new TypedScalar(text, fraction);
    }
    try {
      Long whole = Long.valueOf(text);
      return text.length() > 1 && text.startsWith("0") ? new TypedScalar(text, whole) : whole;
    } catch (NumberFormatException tooLarge) {
      throw unreadable();
    }
  }

  /** Reads what stands between commas, and the closing bracket. */
  private List<Expression> items(String closingBracket) {
    List<Expression> items = new ArrayList<>();
    while (!take(closingBracket)) {
      if (next().type() == TokenType.NAME && is(tokens.get(position + 1), "=")) {
        String name = name();
        advance();
        items.add(new Named(name, conditional()));
      } else {
        items.add(conditional());
      }
      expectCommaOr(closingBracket);
    }
    return items;
  }

  private Expression mapLiteral() {
    List<MapLiteral.Entry> entries = new ArrayList<>();
    while (!take("}")) {
      Expression key = conditional();
      expect(":");
      entries.add(new MapLiteral.Entry(key, conditional()));
      expectCommaOr("}");
    }
    return new MapLiteral(entries);
  }

  private void expectCommaOr(String closingBracket) {
    if (!isNext(closingBracket)) {
      expect(",");
    }
  }

  private String name() {
    String text = next().text();
    if (next().type() != TokenType.NAME || KEYWORDS.contains(text) || CONSTANTS.containsKey(text)) {
      throw unreadable();
    }
    return advance();
  }

  private Token next() {
    return tokens.get(position);
  }

  private String advance() {
    return tokens.get(position++).text();
  }

  private static boolean is(Token token, String wordOrSymbol) {
    return token.type() != TokenType.STRING && token.text().equals(wordOrSymbol);
  }

  private boolean isNext(String wordOrSymbol) {
    return is(next(), wordOrSymbol);
  }

  private boolean take(String wordOrSymbol) {
    boolean found = isNext(wordOrSymbol);
    position += found ? 1 : 0;
    return found;
  }

  private void expect(String wordOrSymbol) {
    if (!take(wordOrSymbol)) {
      throw unreadable();
    }
  }

  private TemplateException unreadable() {
    return new TemplateException(
        "cannot read the expression \""
            + source.strip().replaceAll("\\s+", " ")
            + "\"; check its operators, brackets and quotes");
  }
}
