package dev.tend.resource.file;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tend.api.kind.Diff;
import dev.tend.api.kind.Planning;
import dev.tend.api.kind.Uid;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class PlanningTest extends FileFixture implements Planning {
  private final Set<Uid> changing = new HashSet<>();
  private boolean showsPrivate;

  @BeforeEach
  void plan() {
    planning = this;
  }

  @Override
  public boolean followsChange() {
    return !changing.isEmpty();
  }

  @Override
  public boolean changes(Uid uid) {
    return changing.contains(uid);
  }

  @Override
  public boolean showsPrivateContent() {
    return showsPrivate;
  }

  private Optional<Diff.Texts> texts(FileSpecBuilder fields) throws Exception {
    return change(fields).diffs().getFirst().texts();
  }

  @Test
  void comparesTextsThatAnyoneMayReadUpToALimit() throws Exception {
    assertThat(texts(file("f").content("new").mode("0644"))).contains(new Diff.Texts("", "new"));
    write("f", "old");
    assertThat(texts(file("f").content("new"))).contains(new Diff.Texts("old", "new"));
    assertThat(texts(file("f").content("x".repeat(256 * 1024)))).isPresent();
    assertThat(texts(file("f").content("x".repeat(256 * 1024 + 1)))).isEmpty();
  }

  @Test
  void comparesPrivateTextsOnlyIfAsked() throws Exception {
    FileSpecBuilder closed = file("f").content("new").mode("0600");
    assertThat(texts(closed)).isEmpty();
    assertThat(texts(file("missing/f").content("new").mode("0644"))).isEmpty();
    showsPrivate = true;
    assertThat(texts(closed)).isPresent();
  }

  @Test
  void cannotJudgeACopyOfWhatIsYetToChange() throws Exception {
    write("f", "same");
    FileSpecBuilder copy = file("f").source(write("source", "same"));
    assertInOrder(copy);
    changing.add(Uid.path(at("source")));
    assertThat(obstacle(copy)).contains("earlier in the plan");
  }

  @Test
  void runsNoValidator() throws Exception {
    var _ = change(file("f").content("new").validate("touch " + at("ran") + " %"));
    assertThat(tree("")).isEmpty();
  }
}
