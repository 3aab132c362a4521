package dev.tend.resource.puppet;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tend.api.kind.Context;
import dev.tend.api.kind.Deletion;
import dev.tend.api.kind.Diff;
import dev.tend.api.kind.Purge;
import dev.tend.api.kind.Uid;
import dev.tend.kit.json.JsonObject;
import dev.tend.kit.json.JsonWriter;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The decisions that need no Puppet. */
class PuppetKindTest {
  private static final String FILE = "{'type':'File','title':'/d','parameters':{'purge':true}}";

  /** Single quotes in the resource stand for double ones. */
  private static PuppetSpec spec(String resource, Map<String, String> sensitive) {
    String json = resource.replace('\'', '"');
    return new PuppetSpec(
        json, sensitive, "{}", List.of(), Optional.empty(), List.of(), List.of(), 1, 9);
  }

  /** Answers every call from its one argument. */
  private static Context context(Function<Object, Object> answer) {
    return (Context)
        Proxy.newProxyInstance(
            Context.class.getClassLoader(),
            new Class<?>[] {Context.class},
            (_, _, with) -> answer.apply(with[0]));
  }

  /** The fields whose diffs are redacted, when the given text counts as a secret. */
  private static List<String> redacted(PuppetSpec want, String secret) {
    List<JsonObject> events =
        Stream.of("mode", "owner", "content", "File[/d/a b] content")
            .map(field -> JsonObject.of("field", field, "found", "old", "wanted", "new"))
            .toList();
    return new PuppetCheck(want, new ApplierSession(want.setup()), context(secret::equals))
        .diffsIn(JsonObject.of("events", events)).stream()
            .filter(diff -> diff.equals(Diff.of(diff.field(), "(secret)", "(secret)")))
            .map(Diff::field)
            .toList();
  }

  @Test
  void redactsSensitivePropertiesAndTheChecksumsThatMayComeFromASecret() {
    PuppetSpec plain = spec(FILE, Map.of());
    assertThat(redacted(plain, "none")).isEmpty();
    assertThat(redacted(plain, plain.catalog())).containsExactly("File[/d/a b] content");
    assertThat(redacted(plain, plain.resource())).hasSize(4);
    assertThat(redacted(spec(FILE, Map.of("owner", "\"bin\"")), "none"))
        .containsExactly("owner", "content", "File[/d/a b] content");
  }

  @Test
  void putsTheSensitiveParametersBackWithTheirTypes() throws Exception {
    JsonObject resource = spec(FILE, Map.of("ids", "[1,\"2\"]")).parseResource();
    assertThat(JsonWriter.toText(resource.object("parameters")))
        .isEqualTo("{\"purge\":true,\"ids\":[1,\"2\"]}");
  }

  @Test
  void rejectsAResourceThatIsNotWholeJson() {
    for (PuppetSpec want :
        List.of(spec("{", Map.of()), spec("{}", Map.of()), spec(FILE, Map.of("a", "?")))) {
      List<String> fields = new ArrayList<>();
      new PuppetKind().validate(want, (field, _) -> fields.add(field));
      assertThat(fields).containsExactly("resource");
    }
  }

  @Test
  void saysWhereAResourcePurges() {
    Function<String, Optional<Purge>> purge =
        it -> new PuppetKind().uids(spec(it, Map.of())).purge();
    assertThat(purge.apply(FILE)).isEmpty();
    assertThat(purge.apply(FILE.replace("true", "true,'recurse':true")))
        .contains(Purge.of(Path.of("/d"), Purge.Reach.TREE));
    assertThat(purge.apply("{'type':'Resources','title':'host','parameters':{'purge':'yes'}}"))
        .contains(Purge.ofScheme("puppet-host"));
  }

  @Test
  void aFileThatMustStayKeepsItsDirectoryButAResourceMayDeleteItsOwn() {
    Context context =
        context(uid -> ((Uid) uid).key().endsWith("stray") ? Deletion.NOW : Deletion.LATER);
    List<String> purged =
        List.of("File[/d/stray]", "File[/d/stray/held]", "File[/d/stray/stray]", "File[/own]");
    assertThat(PurgeGuard.deletable(purged, List.of(Path.of("/own")), context))
        .containsExactly("File[/d/stray/stray]", "File[/own]");
  }

  @Test
  void onlyTheDifferencesThatAChangeLeftWaitForTheNextRun() {
    RepeatingChanges repeating = new RepeatingChanges();
    List<Diff> left = List.of(Diff.of("done", "no", "yes"));
    repeating.record("r", left, Duration.ofDays(1));
    assertThat(repeating.isTooSoon("r", left)).isTrue();
    assertThat(repeating.isTooSoon("r", List.of(Diff.of("other", "a", "b")))).isFalse();
    repeating.record("r", left, Duration.ZERO);
    assertThat(repeating.isTooSoon("r", left)).isFalse();
  }
}
