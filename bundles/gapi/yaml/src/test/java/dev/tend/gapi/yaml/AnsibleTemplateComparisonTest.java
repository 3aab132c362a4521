package dev.tend.gapi.yaml;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tend.api.graph.InvalidGraphException;
import dev.tend.api.graph.Value;
import dev.tend.gapi.yaml.TemplateCase.Kind;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * Compares templates with the real ansible-core and its Jinja2. The system properties {@code
 * tend.templates.seed} and {@code tend.templates.rounds} give other and more generated templates.
 */
class AnsibleTemplateComparisonTest extends GraphFolderFixture {
  private static final Path RESOURCES = Path.of("src/test/resources/template-comparison");
  private static final Path MANUAL = Path.of("../../../docs");

  /** These look at the machine, at a vault or at a task's result. */
  private static final Set<String> LEFT_OUT =
      Set.of(
          """
          expanduser expandvars fileglob realpath vault unvault vault_encrypted
          directory exists file link link_exists mount same_file
          is_dir is_file is_link is_mount is_same_file
          change changed failed failure finished reachable skip skipped started
          succeeded success successful unreachable\
          """
              .split("\\s"));

  /** The text of a template, or the message that refused it. */
  record Result(boolean isText, String text) {}

  record Comparison(TemplateCase template, Result ansible, Result tend) {
    boolean isSameText() {
      return tend.isText() && tend.equals(ansible);
    }

    @Override
    public String toString() {
      return "%n%s %s %s%n  Ansible: %s%n  Tend:    %s"
          .formatted(
              template.kind(),
              oneLine(template.source()),
              oneLine(template.files()),
              oneLine(ansible),
              oneLine(tend));
    }

    private static String oneLine(Object value) {
      return value.toString().replace('\n', '¶');
    }
  }

  @Test
  void generatedTemplatesGiveTheSameTextOrARefusalOrAListedDifference() throws Exception {
    var generator =
        new TemplateGenerator(
            Files.readAllLines(RESOURCES.resolve("grammar.txt")),
            Long.getLong("tend.templates.seed", 1));
    List<TemplateCase> cases = new ArrayList<>();
    for (int round = Integer.getInteger("tend.templates.rounds", 2); round > 0; round--) {
      cases.addAll(generator.nextRound());
    }

    List<Comparison> all = compare(cases);

    assertThat(all.stream().filter(it -> it.tend().isText() && !it.isSameText()))
        .filteredOn(it -> ListedDifference.ALL.stream().noneMatch(d -> d.explains().test(it)))
        .as("differences that the manual does not list")
        .isEmpty();
    assertMostAreTheSame(all, Kind.PYTHON_RULES, 0.98, 0.002);
    assertMostAreTheSame(all, Kind.IN_VARIABLE, 0.9, 0.005);
    assertMostAreTheSame(all, Kind.GRAPH_RULES, 0.98, 0.005);
    assertMostAreTheSame(all, Kind.ANY_OPERAND, 0.5, 0.02);
    assertEachFilterAndTestWasCompared(all);
  }

  @Test
  void writtenTemplatesGiveTheSameTextAsAPlaybook() throws Exception {
    List<TemplateCase> cases = new ArrayList<>();
    StringBuilder playbook = new StringBuilder("- hosts: localhost\n  gather_facts: false\n");
    playbook.append(
        "  vars_files: [variables/common.yml, variables/ansible-only.yml, variables/roles.yml]\n  tasks:\n");
    try (Stream<Path> files = Files.list(RESOURCES.resolve("written"))) {
      for (Path file : files.sorted().toList()) {
        String name = file.getFileName().toString();
        write("templates/" + name, Files.readString(file));
        if (!name.startsWith("_")) {
          cases.add(new TemplateCase(name, Files.readString(file), Map.of(), Kind.PYTHON_RULES));
        }
      }
    }
    List<String> played = List.of("nginx.conf.j2", "sshd_config.j2", "prometheus.yml.j2");
    for (String name : played) {
      playbook.append(
          "  - template: {src: %s, dest: '%s'}\n".formatted(name, folder.resolve(name)));
    }
    write("playbook.yml", playbook.toString());
    write("variables/roles.yml", Files.readString(RESOURCES.resolve("roles.yml")));

    List<Comparison> all = compare(cases);
    awaitSuccess(start("/usr/bin/ansible-playbook", "playbook.yml"));

    assertThat(all).hasSizeGreaterThan(played.size()).allMatch(Comparison::isSameText);
    for (String name : played) {
      assertThat(renderWithTend(name, Kind.PYTHON_RULES).text())
          .isEqualTo(Files.readString(folder.resolve(name)));
    }
  }

  @Test
  void theManualHasEachDifferenceThatIsExcused() throws IOException {
    for (ListedDifference difference : ListedDifference.ALL) {
      assertThat(Files.readString(MANUAL.resolve(difference.page())).replaceAll("\\s+", " "))
          .contains(difference.words());
    }
  }

  private static void assertMostAreTheSame(
      List<Comparison> all, Kind kind, double leastSame, double mostRefused) {
    List<Comparison> ofKind = all.stream().filter(it -> it.template().kind() == kind).toList();
    assertThat(ofKind.stream().filter(it -> it.ansible().isText() && !it.tend().isText()))
        .as("refusals of what Ansible renders")
        .hasSizeLessThanOrEqualTo((int) (mostRefused * ofKind.size()));
    assertThat(ofKind.stream().filter(Comparison::isSameText).count())
        .as("templates of the kind %s that give the same text", kind)
        .isGreaterThan((long) (leastSame * ofKind.size()));
  }

  private void assertEachFilterAndTestWasCompared(List<Comparison> all) throws IOException {
    String compared =
        all.stream()
            .filter(Comparison::isSameText)
            .map(it -> it.template().source())
            .collect(Collectors.joining("\n"));
    List<String> names = Files.readAllLines(folder.resolve("names.txt"));
    List<String> missing = new ArrayList<>();
    for (String line : names) {
      String name = line.substring(line.indexOf(' ') + 1);
      String use = line.startsWith("filter") ? "\\| %s\\b" : " is %1$s\\b|'%1$s', ";
      if (!LEFT_OUT.contains(name)
          && !Pattern.compile(use.formatted(name)).matcher(compared).find()) {
        missing.add(line);
      }
    }
    assertThat(names).contains("filter to_yaml", "filter batch", "test version", "test odd");
    assertThat(missing).as("filters and tests that no template has compared").isEmpty();
  }

  List<Comparison> compare(List<TemplateCase> cases) throws Exception {
    for (String name : List.of("common.yml", "ansible-only.yml")) {
      write("variables/" + name, Files.readString(RESOURCES.resolve(name)));
    }
    for (TemplateCase template : cases) {
      write("templates/" + template.name(), template.source());
      for (var file : template.files().entrySet()) {
        write("templates/" + file.getKey(), file.getValue());
        write("files/" + file.getKey(), file.getValue());
      }
    }
    Files.write(folder.resolve("cases.txt"), cases.stream().map(TemplateCase::name).toList());
    String script = RESOURCES.resolve("render.py").toAbsolutePath().toString();
    Process python = start("/usr/bin/python3", script, folder.toString());
    List<Result> ours = new ArrayList<>();
    try {
      for (TemplateCase template : cases) {
        ours.add(renderWithTend(template.name(), template.kind()));
      }
      awaitSuccess(python);
    } finally {
      python.destroy();
    }
    List<Comparison> all = new ArrayList<>();
    for (String line : Files.readAllLines(folder.resolve("results.txt"))) {
      byte[] text = Base64.getDecoder().decode(line.substring(line.indexOf(' ') + 1));
      var theirs = new Result(line.startsWith("text"), new String(text, UTF_8));
      all.add(new Comparison(cases.get(all.size()), theirs, ours.get(all.size())));
    }
    assertThat(all).hasSameSizeAs(cases);
    return all;
  }

  private Result renderWithTend(String name, Kind kind) throws Exception {
    String vars =
        kind == Kind.GRAPH_RULES
            ? "\n" + Files.readString(folder.resolve("variables/common.yml")).indent(2)
            : ansibleVariableFiles(
                kind == Kind.IN_VARIABLE ? "!ansible templates/" + name + ".yml" : "");
    try {
      return new Result(true, ((Value.Text) valueOf(vars, "!template templates/" + name)).text());
    } catch (InvalidGraphException refusal) {
      return new Result(false, refusal.getMessage());
    }
  }

  private String ansibleVariableFiles(String last) throws IOException {
    try (Stream<Path> files = Files.list(folder.resolve("variables"))) {
      return files
          .map(file -> "!ansible " + folder.relativize(file))
          .sorted()
          .collect(Collectors.joining(", ", "[", ", " + last + "]"));
    }
  }

  private Process start(String... command) throws IOException {
    var builder = new ProcessBuilder(command).directory(folder.toFile()).redirectErrorStream(true);
    builder.environment().keySet().removeIf(name -> name.startsWith("ANSIBLE_"));
    builder
        .environment()
        .putAll(
            Map.of(
                "LC_ALL", "C.UTF-8",
                "ANSIBLE_CONFIG", write("ansible.cfg", "").toString(),
                "ANSIBLE_HOME", folder.resolve("home").toString(),
                "ANSIBLE_REMOTE_TEMP", folder.resolve("home/remote").toString()));
    Process process = builder.redirectOutput(folder.resolve("log.txt").toFile()).start();
    process.getOutputStream().close();
    return process;
  }

  private void awaitSuccess(Process process) throws Exception {
    int status = process.waitFor();
    assertThat(status).as("%s", Files.readString(folder.resolve("log.txt"))).isZero();
  }
}
