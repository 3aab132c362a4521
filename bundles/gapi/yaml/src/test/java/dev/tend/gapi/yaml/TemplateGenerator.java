package dev.tend.gapi.yaml;

import dev.tend.gapi.yaml.TemplateCase.Kind;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Makes random templates from a grammar of typed rules, whose file explains its notation. */
final class TemplateGenerator {
  private static final Pattern HEADING =
      Pattern.compile("\\[(\\w+)] ?(expression|statement|untyped|)");
  private static final Pattern USE = Pattern.compile("\\$([a-z][a-z_0-9]*)|(?<= )@([a-z_]+)");
  private static final Pattern DELIMITER = Pattern.compile("\\{% | %}|\\{\\{ | }}");
  private static final int UNTYPED_CASES_PER_FORM = 15;
  private static final String PYTHON_ONLY = "python: ";

  private record Form(String text, boolean isEnding, boolean isPythonOnly) {}

  private record Rule(String category, List<Form> forms) {}

  private final Map<String, Rule> rules = new LinkedHashMap<>();
  private final Map<List<Form>, List<Form>> undealt = new HashMap<>();
  private final Random random;
  private Map<String, String> files = new TreeMap<>();
  private Kind kind = Kind.PYTHON_RULES;
  private int lastNumber;

  TemplateGenerator(List<String> grammar, long seed) {
    random = new Random(seed);
    List<Form> forms = new ArrayList<>();
    for (String line : grammar) {
      Matcher heading = HEADING.matcher(line);
      boolean isPythonOnly = line.startsWith(PYTHON_ONLY);
      String text = line.substring(isPythonOnly ? PYTHON_ONLY.length() : 0).replace('¶', '\n');
      if (heading.matches()) {
        forms = new ArrayList<>();
        rules.put(heading.group(1), new Rule(heading.group(2), forms));
      } else if (text.startsWith("= ")) {
        for (String ending : text.substring(2).split(" ; ", -1)) {
          forms.add(new Form(ending, true, isPythonOnly));
        }
      } else if (!line.isEmpty() && !line.startsWith("#")) {
        forms.add(new Form(text, false, isPythonOnly));
      }
    }
  }

  /** Templates that begin with each form of the grammar, for each kind of case. */
  List<TemplateCase> nextRound() {
    List<TemplateCase> cases = new ArrayList<>();
    rules.forEach((name, rule) -> {
      for (Form form : rule.forms()) {
        if (rule.category().isEmpty() || form.isEnding()) {
          continue;
        }
        if (rule.category().equals("untyped")) {
          for (int i = 0; i < UNTYPED_CASES_PER_FORM; i++) {
            cases.add(generate(name, form.text(), 0, Kind.ANY_OPERAND));
          }
          continue;
        }
        for (int depth = 0; depth < 3; depth++) {
          cases.add(generate(name, form.text(), depth, Kind.PYTHON_RULES));
        }
        if (!form.isPythonOnly()) {
          cases.add(generate(name, form.text(), 1, Kind.GRAPH_RULES));
        }
        if (rule.category().equals("statement")) {
          cases.add(generate(name, form.text(), 3, Kind.PYTHON_RULES));
        } else {
          cases.add(generate(name, withAnyOperand(form.text()), 0, Kind.ANY_OPERAND));
          cases.add(generate(name, form.text(), 0, Kind.IN_VARIABLE));
        }
      }
    });
    return cases;
  }

  private TemplateCase generate(String rule, String form, int depth, Kind wanted) {
    kind = wanted;
    files = new TreeMap<>();
    String text = expand(form, depth);
    if (rule(rule).category().equals("statement")) {
      text = varyWhiteSpace(text);
    } else if (rule.equals("flag") && kind == Kind.GRAPH_RULES) {
      text = "{{ 'y' if (" + text + ") else 'n' }}";
    } else if (!rule(rule).category().equals("untyped")) {
      text = "{{ " + text + " }}";
    }
    String name = nextName();
    if (kind == Kind.IN_VARIABLE) {
      // In a variable, Ansible takes each backslash literally.
      files.put(name + ".yml", "computed: |-\n  " + text.replace("\\\\", "\\") + "\n");
      text = "{{ [computed] }}";
    }
    // Reading one of Ansible's variables selects Python's rules. Ansible would return the value of
    // a lone expression in place of its text.
    int start = text.startsWith("#jinja2") ? text.indexOf('\n') + 1 : 0;
    String opening = "{% if nothing %}{% endif %}>";
    String source = text.substring(0, start) + opening + text.substring(start);
    return new TemplateCase(name, source, files, kind);
  }

  private String withAnyOperand(String form) {
    var uses = USE.matcher(form).results().filter(use -> isOperand(use.group(1))).toList();
    if (uses.isEmpty()) {
      return form;
    }
    var use = pick(uses);
    return form.substring(0, use.start()) + "$any" + form.substring(use.end());
  }

  private boolean isOperand(String name) {
    return name.equals("number") || rule(name).category().equals("expression");
  }

  private String expand(String form, int depth) {
    return USE.matcher(form)
        .replaceAll(use ->
            Matcher.quoteReplacement(
                use.group(1) != null ? choose(use.group(1), depth) : newFile(use.group(2), depth)));
  }

  private String choose(String name, int depth) {
    Rule rule = rule(name);
    List<Form> allowed =
        rule.forms().stream().filter(it -> kind != Kind.GRAPH_RULES || !it.isPythonOnly()).toList();
    boolean ends = depth <= 0 || random.nextInt(4) == 0;
    List<Form> preferred = allowed.stream().filter(it -> it.isEnding() == ends).toList();
    Form form = deal(preferred.isEmpty() ? allowed : preferred);
    if (form.isEnding()) {
      return form.text();
    }
    String text = expand(form.text(), rule.category().isEmpty() ? depth : depth - 1);
    return rule.category().equals("expression") ? "(" + text + ")" : text;
  }

  private String newFile(String rule, int depth) {
    String name = nextName();
    String text = varyWhiteSpace(choose(rule, depth));
    files.put(name, text);
    return "'" + name + "'";
  }

  private String varyWhiteSpace(String text) {
    return DELIMITER
        .matcher(text)
        .replaceAll(delimiter ->
            switch (delimiter.group()) {
              case "{% " -> pick(List.of("{% ", "{% ", "\n  {% ", " {%- ", "\n\t{%+ "));
              case " %}" -> pick(List.of(" %}", " %}\n", " %}\n", " -%} \n", " %} "));
              case "{{ " -> pick(List.of("{{ ", "{{ ", " {{- "));
              default -> pick(List.of(" }}", " }}\n", " -}} "));
            });
  }

  private String nextName() {
    return "generated-" + ++lastNumber + ".j2";
  }

  private Rule rule(String name) {
    return Objects.requireNonNull(rules.get(name), name);
  }

  /** Each form comes once before any comes again, so that a few rounds reach them all. */
  private Form deal(List<Form> forms) {
    List<Form> left = undealt.computeIfAbsent(forms, _ -> new ArrayList<>());
    if (left.isEmpty()) {
      left.addAll(forms);
    }
    return left.remove(random.nextInt(left.size()));
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
