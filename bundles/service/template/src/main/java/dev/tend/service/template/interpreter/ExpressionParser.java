package dev.tend.service.template.interpreter;

import dev.tend.service.template.interpreter.Expression.Attribute;
import dev.tend.service.template.interpreter.Expression.Binary;
import dev.tend.service.template.interpreter.Expression.FunctionCall;
import dev.tend.service.template.interpreter.Expression.Named;
import dev.tend.service.template.interpreter.Expression.Subscript;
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
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Parses an expression by recursive descent. There is a method for each level of precedence, from
 * the loosest to the tightest. Besides Jinja's spellings it takes {@code &&}, {@code ||}, {@code
 * !}, {@code null} and {@code a ? b : c}.
 */
final class ExpressionParser {
  private static final Expression NONE = Expression.constant(NoneValue.NONE);
  private static final Expression OMITTED = Expression.constant(OmittedValue.OMITTED);
  private static final Set<String> CONSTANTS =
      Set.of("true", "True", "false", "False", "none", "None", "null");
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
      return Expression.conditional(condition, first, take("else") ? conditional() : OMITTED);
    } else if (take("?")) {
      Expression ifTrue = conditional();
      expect(":");
      return Expression.conditional(first, ifTrue, conditional());
    }
    return first;
  }

  private Expression or() {
    Expression left = and();
    while (take("or") || take("||")) {
      left = left.shortCircuit(true, and());
    }
    return left;
  }

  private Expression and() {
    Expression left = negatedComparison();
    while (take("and") || take("&&")) {
      left = left.shortCircuit(false, negatedComparison());
    }
    return left;
  }

  /** {@code not a in b} denies the whole comparison. */
  private Expression negatedComparison() {
    return take("not") || take("!") ? negatedComparison().not() : comparison();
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
      subject = subject.filter(name(), take("(") ? items(")") : List.of());
    }
    while (take("is")) {
      subject = take("not") ? test(subject).not() : test(subject);
    }
    return subject;
  }

  /** A test's one argument needs no brackets, so several in brackets are first read as a tuple. */
  private Expression test(Expression subject) {
    boolean reserved = COMPARISONS.contains(next().text()) || CONSTANTS.contains(next().text());
    String test = reserved && next().type() != TokenType.STRING ? advance() : name();
    if (!startsValue()) {
      return subject.test(test, List.of());
    }
    Expression argument = subscripted();
    return argument instanceof TupleLiteral tuple && !test.equals("in")
        ? subject.test(test, tuple.items())
        : subject.test(test, List.of(argument));
  }

  private Expression unary() {
    if (take("-")) {
      return unary().negative();
    }
    return take("not") || take("!") ? unary().not() : subscripted();
  }

  private Expression subscripted() {
    Expression value = primary();
    while (true) {
      if (take(".")) {
        if (next().type() != TokenType.NAME) {
          throw unreadable();
        }
        String name = advance();
        value = take("(") ? value.method(name, items(")")) : new Attribute(value, name);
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
      return container.slice(start, end);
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
      case STRING, NUMBER -> true;
    };
  }

  private Expression primary() {
    if (next().type() == TokenType.STRING) {
      return Expression.constant(advance());
    } else if (next().type() == TokenType.NUMBER) {
      return Expression.constant(number(advance()));
    } else if (take("(")) {
      List<Expression> items = items(")");
      boolean isTuple = items.size() != 1 || is(tokens.get(position - 2), ",");

      return isTuple ? new TupleLiteral(items) : items.getFirst().inBrackets();
    } else if (take("[")) {
      return Expression.list(items("]"));
    } else if (take("{")) {
      return Expression.map(separatedByCommas(this::mapEntry, "}"));
    } else if (CONSTANTS.contains(next().text())) {
      Boolean flag = TypedScalar.truthOf(advance());
      return flag == null ? NONE : Expression.constant(flag);
    }
    String name = name();
    return take("(") ? new FunctionCall(name, items(")")) : new Variable(name);
  }

  /** {@code 1.10} and {@code 0644} keep their spelling, as they do in a variable. */
  private Object number(String text) {
    if (!text.matches("\\d+")) {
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

  private List<Expression> items(String closingBracket) {
    return separatedByCommas(this::item, closingBracket);
  }

  /** Reads what stands between commas, and the closing bracket. */
  private <T> List<T> separatedByCommas(Supplier<T> part, String closingBracket) {
    List<T> parts = new ArrayList<>();
    while (!take(closingBracket)) {
      parts.add(part.get());
      if (!isNext(closingBracket)) {
        expect(",");
      }
    }
    return parts;
  }

  private Expression item() {
    if (next().type() != TokenType.NAME || !is(tokens.get(position + 1), "=")) {
      return conditional();
    }
    String name = name();
    advance();
    return new Named(name, conditional());
  }

  private Map.Entry<Expression, Expression> mapEntry() {
    Expression key = conditional();
    expect(":");
    return Map.entry(key, conditional());
  }

  private String name() {
    String text = next().text();
    if (next().type() != TokenType.NAME || KEYWORDS.contains(text) || CONSTANTS.contains(text)) {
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
