package dev.tend.resource.file;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tend.api.kind.Uid;
import dev.tend.api.kind.Uids;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class DeclarationTest {
  private final FileKind kind = new FileKind();

  private List<String> rejected(FileSpecBuilder fields) {
    List<String> names = new ArrayList<>();
    kind.validate(fields.spec(), (field, _) -> names.add(field));
    return names;
  }

  @Test
  void dirnameAndBasenameReplaceTheirParts() {
    assertThat(new FileSpecBuilder("/a/f").dirname("/b/").spec().fullPath()).isEqualTo("/b/f");
    assertThat(new FileSpecBuilder("/a/d/").dirname("/b/").spec().fullPath()).isEqualTo("/b/d/");
    assertThat(new FileSpecBuilder("/a/d/").basename("f").spec().fullPath()).isEqualTo("/a/f");
    assertThat(new FileSpecBuilder("name").dirname("/b/").spec().fullPath()).isEqualTo("/b/name");
  }

  @Test
  void rejectsPathsThatNameNothing() {
    for (String path : List.of("", "relative", "/a/..", "/a/.", "/a\0b")) {
      assertThat(rejected(new FileSpecBuilder(path))).as(path).containsExactly("path");
    }
    assertThat(rejected(new FileSpecBuilder("/f").dirname("/b"))).containsExactly("dirname");
    assertThat(rejected(new FileSpecBuilder("/f").basename("/b"))).containsExactly("basename");
  }

  @Test
  void rejectsRemovingOrSweepingTheRoot() {
    for (String root : List.of("/", "//", "/tmp/../")) {
      assertThat(rejected(new FileSpecBuilder(root).absent())).containsExactly("state");
      assertThat(rejected(new FileSpecBuilder(root).purge())).containsExactly("purge");
      assertThat(rejected(new FileSpecBuilder(root).recurse().owner("x")))
          .containsExactly("recurse");
      assertThat(rejected(new FileSpecBuilder(root).mode("0755"))).isEmpty();
    }
  }

  @Test
  void rejectsFieldsThatExcludeEachOther() {
    assertThat(rejected(new FileSpecBuilder("/f").content("").source(Path.of("/s"))))
        .containsExactly("source");
    assertThat(rejected(new FileSpecBuilder("/d/").source(Path.of("/d/s"))))
        .containsExactly("source");
    assertThat(rejected(new FileSpecBuilder("/f").content("").target("t")))
        .containsExactly("target");
    assertThat(rejected(new FileSpecBuilder("/d/").target("t"))).containsExactly("target");
    assertThat(rejected(new FileSpecBuilder("/f").purge())).containsExactly("purge");
    assertThat(rejected(new FileSpecBuilder("/d/").validate("true %"))).containsExactly("validate");
    assertThat(rejected(new FileSpecBuilder("/f").validate("date +%%s")))
        .containsExactly("validate");
  }

  @Test
  void ownsItsPathAndNeedsItsFolderSourceAndAccounts() {
    Uids uids =
        kind.uids(new FileSpecBuilder("/a//b/").source(Path.of("/s")).owner("u").group("g").spec());
    assertThat(uids.owned()).map(Uid::toString).containsExactly("path:/a/b");
    assertThat(uids.needed())
        .map(Uid::toString)
        .containsExactly("path:/a", "path:/s", "user:u", "group:g");
    assertThat(kind.uids(new FileSpecBuilder("/a").absent().spec()).isAbsent()).isTrue();
  }
}
