package dev.tend.resource.file;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tend.api.kind.Change;
import dev.tend.api.kind.Deletion;
import dev.tend.api.kind.Uid;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class FolderTreeTest extends FileFixture {
  private FileSpecBuilder mirror() {
    return file("copy/").source(at("source")).recurse();
  }

  @Test
  void mirrorsContentModesAndLinks() throws Exception {
    write("source/a", "a");
    write("source/sub/b", "b");
    mkdir("source/empty");
    link("source/l", "/nowhere");
    chmod("source/a", 0751);
    chmod("source/sub", 0550);
    apply(mirror().mode("0750"));
    assertThat(tree("copy")).isEqualTo(tree("source"));
    assertThat(at("copy/sub/b")).hasContent("b");
    assertThat(Files.readSymbolicLink(at("copy/l"))).isEqualTo(Path.of("/nowhere"));
    assertThat(mode("copy") + mode("copy/a") + mode("copy/sub"))
        .isEqualTo("0750" + "0751" + "0550");
  }

  @Test
  void aMirrorMendsWhatDriftedAndDropsWhatIsExtra() throws Exception {
    write("source/a", "a");
    write("source/b", "b");
    write("source/c/f", "f");
    write("source/d", "d");
    write("outside/f", "outside");
    write("copy/a", "spoiled");
    write("copy/b", "b");
    chmod("copy/b", 0666);
    link("copy/c", "../outside");
    write("copy/d/inner", "x");
    write("copy/extra/f", "x");
    assertThat(diffs(apply(mirror()))).contains("replace: a", "set mode: b");
    assertThat(tree("copy")).isEqualTo(tree("source"));
    assertThat(at("outside/f")).hasContent("outside");
  }

  @Test
  void mirrorsMoreFilesThanItHoldsOpen() throws Exception {
    for (int i = 0; i < 400; i++) {
      write("source/" + i % 2 + "/" + i, "file " + i);
    }
    assertThat(diffs(apply(mirror()))).anyMatch(diff -> diff.startsWith("create: 402 entries"));
    assertThat(tree("copy")).isEqualTo(tree("source"));
  }

  @Test
  void aMirrorPassesOverWhatAnotherResourceDeclares() throws Exception {
    write("source/a", "theirs");
    write("copy/a", "mine");
    write("copy/b", "mine");
    declare("copy/a");
    declare("copy/b");
    assertInOrder(mirror());
  }

  @Test
  void withoutRecurseOnlyTheTopFilesAreCopiedAndNothingIsRemoved() throws Exception {
    write("source/a", "a");
    write("source/sub/b", "b");
    write("copy/extra", "x");
    apply(file("copy/").source(at("source")));
    assertThat(tree("copy")).containsExactly("a", "extra");
  }

  @Test
  void aMissingSourceDoesNotEmptyTheCopy() throws Exception {
    write("copy/a", "a");
    mkdir("source");
    Change checked = change(mirror());
    Files.delete(at("source"));
    assertThat(failure(checked).isUntouched()).isTrue();
    assertThat(obstacle(mirror())).contains("does not exist");
    assertThat(at("copy/a")).exists();
  }

  @Test
  void aFailureHalfWayOwnsUpAndLeavesNoDraft() throws Exception {
    write("source/a", "a");
    Change checked = change(mirror());
    sh("mkfifo source/b");
    var failure = failure(checked);
    assertThat(failure).hasMessageContaining("FIFO");
    assertThat(failure.isUntouched()).isFalse();
    assertThat(tree("copy")).isEmpty();
  }

  @Test
  void refusesASourceThatALinkPutsAroundOrInsideTheCopy() throws Exception {
    write("copy/inner/a", "a");
    link("source", "copy/inner");
    assertThatThrownBy(() -> check(mirror())).hasMessageContaining("overlaps");
    link("around", "copy");
    FileSpecBuilder inside = file("copy/new/").source(at("around")).recurse();
    assertThatThrownBy(() -> check(inside)).hasMessageContaining("overlaps");
  }

  @Test
  @Tag("root")
  void aMirrorGivesItsOwnerToEverythingButNoOtherUsersSetIdBit() throws Exception {
    write("source/sub/tool", "x");
    sh("chown 4001 source/sub/tool; chmod 4755 source/sub/tool");
    apply(mirror().owner("4002").group("4003"));
    assertThat(owners("copy/sub") + " " + owners("copy/sub/tool")).isEqualTo("4002:4003 4002:4003");
    assertThat(mode("copy/sub/tool")).isEqualTo("0755");
  }

  @Test
  void purgeGoesDeeperWithRecurseAndTakesFoldersWithForce() throws Exception {
    write("d/declared", "x");
    write("d/stray", "x");
    write("d/sub/stray", "x");
    write("d/holder/declared", "x");
    write("d/managed/unknown", "x");
    declare("d/declared");
    declare("d/holder/declared");
    declare("d/managed");
    assertThat(diffs(apply(file("d/").purge()))).containsExactly("remove: stray");
    assertThat(diffs(apply(file("d/").purge().recurse()))).containsExactly("remove: sub/stray");
    assertThat(diffs(apply(file("d/").purge().recurse().force()))).containsExactly("remove: sub");
    assertThat(tree("d"))
        .containsExactly("declared", "holder", "holder/declared", "managed", "managed/unknown");
  }

  @Test
  void whatMayNotGoYetStaysWithItsFoldersWhileTheRestIsMirrored() throws Exception {
    write("source/new", "x");
    write("source/was-a-folder", "x");
    write("copy/sub/later", "x");
    write("copy/was-a-folder/later", "x");
    write("copy/stray", "x");
    deletions.put(Uid.path(at("copy/sub/later")), Deletion.LATER);
    deletions.put(Uid.path(at("copy/was-a-folder/later")), Deletion.LATER);
    assertThat(diffs(apply(mirror()))).containsExactly("create: new", "remove: stray");
    deletions.clear();
    apply(mirror());
    assertThat(tree("copy")).isEqualTo(tree("source"));
  }

  @Test
  void aFolderThatHoldsAnInputOfTheGraphIsNotRemoved() throws Exception {
    write("d/site.yaml", "x");
    deletions.put(Uid.path(at("d/site.yaml")), Deletion.NEVER);
    assertThat(obstacle(file("d/").absent().recurse())).contains("site.yaml, which the graph");
  }

  @Test
  void purgeThroughALinkKnowsTheRealPaths() throws Exception {
    write("real/d/f", "x");
    link("alias", "real");
    declare("real/d/f");
    assertInOrder(file("alias/d/").purge());
  }

  @Test
  void whileAKindIsMissingNothingIsPurgedAndAMirrorWaits() throws Exception {
    write("copy/stray", "x");
    write("source/a", "a");
    kindIsMissing = true;
    assertInOrder(file("copy/").purge());
    assertThat(obstacle(mirror())).contains("kind is missing");
  }

  @Test
  void aModeReachesBelowOnlyWithRecurse() throws Exception {
    for (int i = 0; i < 30; i++) {
      write("d/sub/" + i, "x");
    }
    link("d/l", write("outside", "x").toString());
    assertInOrder(file("d/").mode("0755"));
    assertThat(diffs(apply(file("d/").mode("0640").recurse())))
        .contains("mode: 0755 -> 0750")
        .anyMatch(diff -> diff.startsWith("set mode: 31 entries"));
    assertThat(mode("d/sub") + mode("d/sub/7") + mode("outside"))
        .isEqualTo("0750" + "0640" + "0644");
  }

  @Test
  void stopsAtFoldersNestedWithoutReason() throws Exception {
    mkdir("d" + "/x".repeat(300));
    assertThat(obstacle(file("d/").absent().recurse())).contains("over 256 deep");
  }
}
