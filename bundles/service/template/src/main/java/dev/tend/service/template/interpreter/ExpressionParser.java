package dev.tend.service.template.interpreter;

import static dev.tend.service.template.interpreter.TokenReader.CONSTANTS;
import static dev.tend.service.template.interpreter.TokenReader.KEYWORDS;

import dev.tend.service.template.interpreter.CallExpressions.Arguments;
import dev.tend.service.template.interpreter.Expression.Attribute;
import dev.tend.service.template.interpreter.Expression.Binary;
import dev.tend.service.template.interpreter.Expression.Subscript;
import dev.tend.service.template.interpreter.Expression.Variable;
import dev.tend.service.template.interpreter.ExpressionLexer.TokenType;
import dev.tend.service.template.runtime.Dialect;
import dev.tend.service.template.runtime.NoneValue;
import dev.tend.service.template.runtime.OmittedValue;
import dev.tend.service.template.runtime.PythonNumbers;
import dev.tend.service.template.runtime.TemplateException;
import dev.tend.service.template.runtime.TypedScalar;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Parses an expression by recursive descent. There is a method for each level of precedence, from
 * the loosest to the tightest. Besides Jinja's spellings it takes {@code &&}, {@code ||}, {@code
 * !}, {@code null} and {@code a ? b : c}.
 */
record ExpressionParser(TokenReader tokens) {
  private static final Expression NONE = Expression.constant(NoneValue.NONE);
  private static final Expression OMITTED = Expression.constant(OmittedValue.OMITTED);
  private static final Set<String> COMPARISONS = Set.of("==", "!=", "<", "<=", ">", ">=", "in");

  /** An expression, or several between commas, which make a tuple. */
  Expression expressionOrTuple() {
    return tupleOf(this::expression);
  }

  /** The same, but an {@code if} ends it, as in the head of a loop. */
  Expression upToIf() {
    return tupleOf(() -> choice(or()));
  }

  private Expression tupleOf(Supplier<Expression> item) {
    List<Expression> items = new ArrayList<>(List.of(item.get()));
    if (!tokens.isNext(",")) {
      return items.getFirst();
    }
    while (tokens.take(",") && !tokens.isAtEnd()) {
      items.add(item.get());
    }
    return Expression.tuple(items);
  }

  Expression expression() {
    Expression first = or();
    if (tokens.take("if")) {
      Expression condition = expression();
      return Expression.conditional(condition, first, tokens.take("else") ? expression() : OMITTED);
    }
    return choice(first);
  }

  /** Reads {@code ? b : c}, if that follows. */
  private Expression choice(Expression condition) {
    if (!tokens.take("?")) {
      return condition;
    }
    Expression ifTrue = expression();
    tokens.expect(":");
    return Expression.conditional(condition, ifTrue, expression());
  }

  private Expression or() {
    Expression left = and();
    while (tokens.take("or") || tokens.take("||")) {
      left = left.shortCircuit(true, and());
    }
    return left;
  }

  private Expression and() {
    Expression left = negatedComparison();
    while (tokens.take("and") || tokens.take("&&")) {
      left = left.shortCircuit(false, negatedComparison());
    }
    return left;
  }

  /** {@code not a in b} denies the whole comparison. */
  private Expression negatedComparison() {
    return tokens.take("not") || tokens.take("!") ? negatedComparison().not() : comparison();
  }

  private Expression comparison() {
    Expression first = sum();
    List<Map.Entry<String, Expression>> links = new ArrayList<>();
    for (String operator = takeComparison(); operator != null; operator = takeComparison()) {
      links.add(Map.entry(operator, sum()));
    }
    return links.isEmpty() ? first : new Expression.Comparison(first, links);
  }

  private @Nullable String takeComparison() {
    if (tokens.isNext("=")) {
      throw new TemplateException("a single = compares nothing; write ==");
    } else if (tokens.take("not", "in")) {
      return "not in";
    }
    return isNextAmong(COMPARISONS) ? tokens.advance() : null;
  }

  private boolean isNextAmong(Set<String> words) {
    return tokens.next().type() != TokenType.STRING && words.contains(tokens.next().text());
  }

  private Expression sum() {
    Expression left = product();
    while (tokens.isNext("+") || tokens.isNext("-") || tokens.isNext("~")) {
      left = new Binary(tokens.advance(), left, product());
    }
    return left;
  }

  private Expression product() {
    Expression left = power();
    while (tokens.isNext("*") || tokens.isNext("/") || tokens.isNext("//") || tokens.isNext("%")) {
      left = new Binary(tokens.advance(), left, power());
    }
    return left;
  }

  /** As in Jinja, and unlike in Python, powers group from the left. */
  private Expression power() {
    Expression left = filtered(unary());
    while (tokens.isNext("**")) {
      left = new Binary(tokens.advance(), left, filtered(unary()));
    }
    return left;
  }

  /** Reads any filters and tests that follow a value. */
  Expression filtered(Expression value) {
    Expression subject = value;
    while (tokens.isNext("|") || tokens.isNext("is")) {
      if (tokens.advance().equals("|")) {
        subject = filter(subject);
      } else {
        subject = tokens.take("not") ? test(subject).not() : test(subject);
      }
    }
    return subject;
  }

  /** Reads a filter's name and arguments. */
  Expression filter(Expression subject) {
    String name = dottedName();
    return new CallExpressions.Filter(
        subject, name, tokens.take("(") ? arguments() : Arguments.NONE);
  }

  private String dottedName() {
    StringBuilder name = new StringBuilder(tokens.name());
    while (tokens.take(".")) {
      name.append('.').append(tokens.word());
    }
    return name.toString();
  }

  /** A test's one argument needs no brackets. After {@code in}, several are taken for a tuple. */
  private Expression test(Expression subject) {
    String test =
        isNextAmong(COMPARISONS) || isNextAmong(CONSTANTS) ? tokens.advance() : dottedName();
    Arguments arguments = Arguments.NONE;
    if (!test.equals("in") && tokens.take("(")) {
      arguments = arguments();
    } else if (startsValue()) {
      arguments = Arguments.of(subscripted());
    }
    return new CallExpressions.Test(subject, test, arguments);
  }

  private Expression unary() {
    if (tokens.take("-")) {
      return unary().negative();
    } else if (tokens.take("+")) {
      return unary().positive();
    }
    return tokens.take("not") || tokens.take("!") ? unary().not() : subscripted();
  }

  private Expression subscripted() {
    Expression value = primary();
    while (true) {
      if (tokens.take(".")) {
        value = new Attribute(value, tokens.word());
      } else if (tokens.take("[")) {
        value = subscript(value);
      } else if (tokens.take("(")) {
        value = new CallExpressions.Call(value, arguments());
      } else {
        return value;
      }
    }
  }

  private Expression subscript(Expression container) {
    Expression start = tokens.isNext(":") ? NONE : expression();
    if (tokens.take("]")) {
      return new Subscript(container, start);
    }
    tokens.expect(":");
    Expression end = tokens.isNext("]") || tokens.isNext(":") ? NONE : expression();
    Expression step = tokens.take(":") && !tokens.isNext("]") ? expression() : NONE;
    tokens.expect("]");
    return container.slice(start, end, step);
  }

  private boolean startsValue() {
    return switch (tokens.next().type()) {
      case NAME -> !KEYWORDS.contains(tokens.next().text()) && !tokens.isNext("is");
      case SYMBOL, END -> tokens.isNext("(") || tokens.isNext("[") || tokens.isNext("{");
      case STRING, NUMBER -> true;
    };
  }

  private Expression primary() {
    if (tokens.next().type() == TokenType.STRING) {
      StringBuilder text = new StringBuilder();
      while (tokens.next().type() == TokenType.STRING) {
        text.append(tokens.advance());
      }
      return Expression.constant(text.toString());
    } else if (tokens.next().type() == TokenType.NUMBER) {
      return number(tokens.advance());
    } else if (tokens.take("(")) {
      List<Expression> items = tokens.separatedByCommas(this::expression, ")");
      boolean isTuple = items.size() != 1 || tokens.isAt(-2, ",");
      return isTuple ? Expression.tuple(items) : new Expression.InBrackets(items.getFirst());
    } else if (tokens.take("[")) {
      return Expression.list(tokens.separatedByCommas(this::expression, "]"));
    } else if (tokens.take("{")) {
      return Expression.map(tokens.separatedByCommas(this::mapEntry, "}"));
    } else if (isNextAmong(CONSTANTS)) {
      Boolean flag = TypedScalar.truthOf(tokens.advance());
      return flag == null ? NONE : Expression.constant(flag);
    }
    return new Variable(tokens.name());
  }

  /** {@code 1.10} and {@code 0644} keep their spelling, as they do in a graph's variable. */
  private Expression number(String written) {
    String text = written.replace("_", "").toLowerCase(Locale.ROOT);
    int base =
        text.startsWith("0x") ? 16 : text.startsWith("0o") ? 8 : text.startsWith("0b") ? 2 : 10;
    if (base == 10 && !text.matches("\\d+")) {
      Double fraction = Double.valueOf(text);
      Object typed = text.contains("e") ? fraction : new TypedScalar(text, fraction);
      return _ -> Dialect.isAnsible() ? fraction : typed;
    }
    Number whole = PythonNumbers.parse(text, base);
    if (whole == null) {
      throw tokens.unreadable();
    }
    return Expression.constant(text.matches("0\\d+") ? new TypedScalar(text, whole) : whole);
  }

  /** Reads the arguments of a call, and the closing bracket. */
  private Arguments arguments() {
    return new Arguments(tokens.separatedByCommas(this::argument, ")"));
  }

  private CallExpressions.Argument argument() {
    if (tokens.isNext("*") || tokens.isNext("**")) {
      return new CallExpressions.Argument(tokens.advance(), expression());
    } else if (tokens.next().type() != TokenType.NAME || !tokens.isAt(1, "=")) {
      return new CallExpressions.Argument("", expression());
    }
    String name = tokens.word();
    tokens.expect("=");
    return new CallExpressions.Argument(name, expression());
  }

  private Map.Entry<Expression, Expression> mapEntry() {
    Expression key = expression();
    tokens.expect(":");
    return Map.entry(key, expression());
  }
}
