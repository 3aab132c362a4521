package dev.tend.engine.bind;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tend.api.Bytes;
import dev.tend.api.graph.Place;
import dev.tend.api.graph.Value;
import dev.tend.api.kind.Context;
import dev.tend.api.kind.Default;
import dev.tend.api.kind.DefaultsToName;
import dev.tend.api.kind.Finding;
import dev.tend.api.kind.Ignores;
import dev.tend.api.kind.NextToGraph;
import dev.tend.api.kind.Objections;
import dev.tend.api.kind.Range;
import dev.tend.api.kind.Resource;
import dev.tend.api.kind.TextOrList;
import dev.tend.engine.TestGraph;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BindingTest {
  public enum Colour {
    RED,
    DARK_BLUE
  }

  public record Disk(String source, boolean readOnly) {}

  public record Even(int value) {
    public static Even parse(String text) {
      int value = Integer.parseInt(text);
      if (value % 2 != 0) {
        throw new IllegalArgumentException("it must be even");
      }
      return new Even(value);
    }
  }

  @Ignores("legacy")
  public record Spec(
      @DefaultsToName String label,
      @Default("3") @Range(min = 1, max = 9) int count,
      boolean loud,
      Optional<Path> path,
      @NextToGraph Optional<Path> source,
      Optional<Colour> colour,
      Optional<Bytes> data,
      Optional<TextOrList> cmd,
      Optional<Even> even,
      List<Disk> disks,
      Map<String, String> env) {}

  public static final class Wide implements Resource<Spec> {
    Spec seen;

    @Override
    public void validate(Spec want, Objections objections) {
      seen = want;
      if (want.loud() && want.count() == 1) {
        objections.reject("loud", "one alone cannot be loud");
      }
    }

    @Override
    public Finding check(Spec want, Context context) {
      return Finding.inOrder();
    }
  }

  private final Wide kind = new Wide();

  private List<String> problems(Map<String, ?> fields, Map<String, ?> meta) {
    return new TestGraph().kind("wide", kind).add("wide[w]", fields, meta).problems();
  }

  private Spec read(Map<String, ?> fields) {
    assertThat(problems(fields, Map.of())).isEmpty();
    return kind.seen;
  }

  @Test
  void fillsInDefaults() {
    Spec spec = read(Map.of("legacy", "0"));
    assertThat(spec.label()).isEqualTo("w");
    assertThat(spec.count()).isEqualTo(3);
    assertThat(spec.loud()).isFalse();
    assertThat(spec.data()).isEmpty();
    assertThat(spec.disks()).isEmpty();
  }

  @Test
  void theFieldsTypeDecidesWhatAScalarMeans() {
    Spec spec =
        read(
            Map.of(
                "label",
                "0644",
                "count",
                "08",
                "loud",
                "Yes",
                "colour",
                "Dark_Blue",
                "data",
                "",
                "even",
                "4"));
    assertThat(spec.label()).isEqualTo("0644");
    assertThat(spec.count()).isEqualTo(8);
    assertThat(spec.loud()).isTrue();
    assertThat(spec.colour()).contains(Colour.DARK_BLUE);
    assertThat(spec.data()).contains(Bytes.EMPTY);
    assertThat(spec.even()).contains(new Even(4));
  }

  @Test
  void readsNestedRecordsListsAndMaps() {
    Spec spec =
        read(
            Map.of(
                "disks",
                List.of(Map.of("source", "a", "read_only", "on")),
                "env",
                Map.of("A", "1"),
                "cmd",
                List.of("ls", "-l")));
    assertThat(spec.disks()).containsExactly(new Disk("a", true));
    assertThat(spec.env()).isEqualTo(Map.of("A", "1"));
    assertThat(spec.cmd()).contains(new TextOrList.Items(List.of("ls", "-l")));
  }

  @Test
  void halfOfASurrogatePairIsRefusedWhereverTextGoesAndAWholeOneIsKept() {
    for (String half : List.of("/a\ud83d", "/\ude00a", "/\ude00\ud83d")) {
      for (Map<String, ?> fields :
          List.<Map<String, ?>>of(
              Map.of("label", half),
              Map.of("data", half),
              Map.of("path", half),
              Map.of("cmd", List.of("ls", half)),
              Map.of("env", Map.of("A", half)),
              Map.of("env", Map.of(half, "1")))) {
        assertThat(problems(fields, Map.of()))
            .singleElement()
            .asString()
            .contains("half of a surrogate pair");
      }
    }
    assertThat(read(Map.of("data", "\ud83d\ude00")).data()).contains(Bytes.utf8("😀"));
  }

  @Test
  void aRelativePathStartsAtTheFileThatDeclaresIt() {
    Value source = new Value.Text("files/a", false, new Place("/srv/roles/web.yaml", 1, 1));
    assertThat(read(Map.of("source", source)).source()).contains(Path.of("/srv/roles/files/a"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          count  | ten      | a whole number
          count  | 10       | from 1 to 9
          loud   | maybe    | true or false
          path   | relative | an absolute path
          colour | green    | red or dark_blue
          colour | rde      | did you mean "red"?
          even   | 3        | it must be even
          env    | text     | a map
          cuont  | 1        | did you mean "count"?
          """)
  void explainsABadField(String field, String value, String cure) {
    assertThat(problems(Map.of(field, value), Map.of()))
        .singleElement()
        .asString()
        .contains("wide[w]", field, cure);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          retry | -2  | from -1 to 32767
          delay | -1  | a whole number
          limit | 0   | above 0
          limit | 2   | burst
          limit | NaN | a number
          sema  | a:0 | the size
          nopo  | yes | did you mean "noop"?
          """)
  void explainsABadMetaParameter(String key, String value, String cure) {
    assertThat(problems(Map.of(), Map.of(key, value))).singleElement().asString().contains(cure);
  }

  @Test
  void passesOnTheKindsOwnObjections() {
    assertThat(problems(Map.of("loud", true, "count", 1), Map.of()))
        .containsExactly("wide[w]: one alone cannot be loud");
  }

  @ParameterizedTest
  @CsvSource({"count", "loud", "path", "colour", "even", "env"})
  void noErrorQuotesASecret(String field) {
    Value secret = new Value.Text("hunter2", true, Place.NOWHERE);
    assertThat(problems(Map.of(field, secret), Map.of()))
        .singleElement()
        .asString()
        .doesNotContain("hunter2");
  }

  @Test
  void masksASecretAndItsParts() {
    ResourceSecrets secrets =
        ResourceSecrets.in(
            Value.of(List.of(new Value.Text("first line\nsecond line\n", true, Place.NOWHERE))));
    assertThat(secrets.mask("saw second line here")).isEqualTo("saw (secret) here");
  }

  public static final class Clashing implements Resource<Clashing.Fields> {
    public record Fields(String when) {}

    @Override
    public Finding check(Fields want, Context context) {
      return Finding.inOrder();
    }
  }

  @Test
  void refusesAKindThatUsesAReservedKey() {
    assertThatThrownBy(() -> new InstalledKind<>("clashing", new Clashing()))
        .hasMessageContaining("\"when\" is reserved");
  }
}
