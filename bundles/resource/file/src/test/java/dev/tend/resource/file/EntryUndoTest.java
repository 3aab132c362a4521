package dev.tend.resource.file;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tend.api.graph.Value;
import dev.tend.api.kind.Backup;
import dev.tend.api.kind.Change;
import dev.tend.api.kind.Finding;
import dev.tend.api.kind.Past;
import dev.tend.api.machine.Access;
import dev.tend.api.machine.Draft;
import dev.tend.api.machine.Folder;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class EntryUndoTest extends FileFixture implements Past {
  private final Map<String, Value> prior = new HashMap<>();
  private final Map<String, Value> left = new HashMap<>();
  private final Map<String, byte[]> backups = new HashMap<>();
  private FileSpecBuilder last;

  @BeforeEach
  void beUndoable() {
    undoable = true;
  }

  @Override
  public Value.Mapping prior() {
    return Value.Mapping.of(prior);
  }

  @Override
  public Value.Mapping left() {
    return Value.Mapping.of(left);
  }

  @Override
  public Optional<InputStream> backup(String name) {
    return Optional.ofNullable(backups.get(name)).map(ByteArrayInputStream::new);
  }

  /** Records a change as the ledger does, before it is made. */
  private Change note(FileSpecBuilder fields) throws Exception {
    last = fields;
    Change change = change(fields);
    for (Backup backup : change.backups()) {
      if (!prior.containsKey(backup.name())) {
        try (InputStream content = backup.source().open()) {
          backups.put(backup.name(), content.readAllBytes());
        }
      }
    }
    for (Value.Mapping state : List.of(change.prior(), change.priorOfParts())) {
      state.entries().forEach(entry -> prior.putIfAbsent(entry.key(), entry.value()));
    }
    change.left().entries().forEach(entry -> left.put(entry.key(), entry.value()));
    return change;
  }

  private void make(FileSpecBuilder... changes) throws Exception {
    for (FileSpecBuilder fields : changes) {
      note(fields).action().run();
    }
  }

  private Finding ask() throws Exception {
    return kind.undo(last.spec(), this, context);
  }

  /** Undoes all that can be, and gives the reasons for the rest. */
  private String undo() throws Exception {
    if (ask() instanceof Change change) {
      change.action().run();
    }
    assertThat(ask()).isNotInstanceOf(Change.class);
    return ask() instanceof Finding.Spared spared ? spared.reason() : "";
  }

  private String snapshot() throws Exception {
    return sh(
        "{ find . -printf '%p %y %m %U:%G %l\\n'; find . -type f -exec cksum {} +; } | LC_ALL=C sort | cat -v");
  }

  private void assertUndone(FileSpecBuilder... changes) throws Exception {
    String start = snapshot();
    make(changes);
    assertThat(undo()).isEmpty();
    assertThat(snapshot()).isEqualTo(start);
    forget();
  }

  private void forget() {
    prior.clear();
    left.clear();
    backups.clear();
  }

  private List<FileSpecBuilder> everyShape() throws Exception {
    write("source/sub/a", "a");
    link("source/l", "sub");
    return List.of(
        file("x").content("new").force(),
        file("x").target("elsewhere").force(),
        file("x/").force().mode("0710"),
        file("x/").force().source(at("source")).recurse(),
        file("x").absent().recurse());
  }

  @Test
  void putsBackEachTypeAfterEachOtherAndAfterAllInTurn() throws Exception {
    List<FileSpecBuilder> shapes = everyShape();
    for (String start :
        List.of(
            "true",
            "head -c 300000 /dev/urandom > x; chmod 640 x",
            "ln -s 'no%where' x",
            "mkdir -p x/sub/a x/e; echo 1 > x/sub/a/f; echo 2 > x/l; echo 3 > \"x/a:$(printf '\\377')%\";"
                + " chmod 2750 x/sub")) {
      sh("rm -rf x; " + start);
      for (FileSpecBuilder shape : shapes) {
        if (check(shape) instanceof Change) {
          assertUndone(shape);
        }
      }
      assertUndone(shapes.toArray(FileSpecBuilder[]::new));
      assertUndone(shapes.get(3), shapes.get(0), shapes.get(2));
    }
  }

  @Test
  void putsBackWhatWasPurgedOrGivenAModeInATree() throws Exception {
    write("d/sub/f", "1");
    write("d/g", "2");
    assertUndone(file("d/").recurse().mode("0600"));
    assertUndone(file("d/").recurse().mode("0600"), file("d/").recurse().purge().force());
  }

  @Test
  void deletesTheParentsThatItMadeUnlessTheyHoldMore() throws Exception {
    assertUndone(file("a/b/c/").force());
    make(file("a/b/c/").force());
    write("a/mine", "");
    assertThat(undo()).endsWith("/a holds mine, so it stays");
    assertThat(tree("a")).containsExactly("mine");
  }

  @Test
  void sparesAnEditedFileOfATreeWhoseSourceHasGone() throws Exception {
    write("source/a", "a");
    write("source/sub/b", "b");
    make(file("d/").source(at("source")).recurse());
    sh("rm -r source; echo -n c > d/a");
    assertThat(undo()).contains("/d/a is not as Tend left it");
    assertThat(tree("d")).containsExactly("a");
  }

  @Test
  void sparesAFileThatWasFilledDeletedOrHasNoBackup() throws Exception {
    make(file("f"));
    write("f", "mine");
    assertThat(undo()).contains("not as Tend left it");
    forget();
    make(file("f").content("new"));
    Files.delete(at("f"));
    assertThat(undo()).contains("was deleted");
    write("f", "new");
    backups.clear();
    assertThat(undo()).contains("without a backup");
    assertThat(at("f")).hasContent("new");
  }

  @Test
  void leavesWhatItDidNotManage() throws Exception {
    write("f", "old");
    make(file("f").mode("0600"));
    write("g", "old");
    sh("echo -n mine > f");
    assertThat(undo()).isEmpty();
    assertThat(sh("cat f; stat -c %a f")).isEqualTo("mine644");
    forget();
    make(file("g").content("new"));
    chmod("g", 0600);
    assertThat(undo()).isEmpty();
    assertThat(sh("cat g; stat -c %a g")).isEqualTo("old600");
    forget();
    make(file("g").mode("0640"));
    chmod("g", 0400);
    assertThat(undo()).contains("another mode");
    assertThat(mode("g")).isEqualTo("0400");
  }

  @Test
  void isRightWhenAChangeWasRecordedAndNotMade() throws Exception {
    write("f", "old");
    String start = snapshot();
    note(file("f").content("one"));
    assertThat(ask()).isEqualTo(Finding.inOrder());
    make(last);
    note(file("f").content("two"));
    assertThat(undo()).isEmpty();
    note(file("f/").force());
    Files.delete(at("f"));
    assertThat(undo()).isEmpty();
    assertThat(snapshot()).isEqualTo(start);
  }

  @Test
  void judgesByTheFieldsWhatWasChangedBeforeItWasUndoable() throws Exception {
    undoable = false;
    write("f", "old");
    assertUndone(file("f").content("new").mode("0600"));
    assertUndone(file("g").source(at("f")));
    assertUndone(file("f").absent());
  }

  @Test
  void followsNoLinkThatHasTakenAFoldersPlace() throws Exception {
    write("d/sub/f", "1");
    make(file("d/").recurse().mode("0600"));
    sh("mv d/sub other; ln -s ../other d/sub");
    assertThat(undo()).contains("replaced by a symbolic link");
    assertThat(mode("other/f")).isEqualTo("0600");
  }

  @Test
  void offersABackupOfWhatItOverwrites() throws Exception {
    write("f", "old");
    make(file("f").content("new"));
    try (InputStream content = ((Change) ask()).backups().getFirst().source().open()) {
      assertThat(content).hasContent("new");
    }
  }

  @Test
  @Tag("root")
  void givesSetIdBitsBackOnlyToTheSameProgram() throws Exception {
    write("f", "program");
    chmod("f", 04755);
    assertUndone(file("f").owner("1").group("2"));
    assertUndone(file("f").owner("1").content("new"));
    make(file("f").owner("1"));
    sh("echo other > f");
    assertThat(undo()).contains("set-id");
    assertThat(mode("f") + " " + owners("f")).isEqualTo("0755 0:0");
  }

  @Test
  void whatComesBackHasItsAclsAndAttributesAndNoOthers() throws Exception {
    write("top/in/shared", "x");
    write("top/plain", "x");
    sh(
        """
        chmod 600 top/in/shared; chmod 700 top/in
        setfacl -m u:$(id -u):rw top/in/shared; setfacl -m u:$(id -u):rwx,d:g::r top/in
        setfattr -n user.note -v kept top/in/shared top
        setfacl -m d:u:$(id -u):rwx .
        """);
    String describe = "find top | sort | xargs getfattr -d -m - -e hex";
    String before = sh(describe);
    assertUndone(file("top/").absent().recurse());
    assertThat(sh(describe)).isEqualTo(before).contains("user.note", "posix_acl_default");
  }

  @Test
  @Tag("root")
  void aProgramGetsItsCapabilitiesBackWithItsOwner() throws Exception {
    write("tool", "x");
    sh("setfattr -n security.capability -v 0x0100000200200000000000000000000000000000 tool");
    String before = sh("getfattr -d -m - tool");
    assertUndone(file("tool").owner("4001"));
    assertThat(sh("getfattr -d -m - tool")).isEqualTo(before).contains("capability");
  }

  @Test
  void theDraftOfAWriteThatWasKilledGoesToo() throws Exception {
    note(file("key").content("x"));
    try (Folder folder = (Folder) machine.disk().follow(root).orElseThrow()) {
      String path;
      try (Draft draft = folder.draft("key", InputStream.nullInputStream(), Access.KEEP)) {
        path = draft.path();
        assertThat(ask()).isEqualTo(Finding.inOrder());
      }
      Files.writeString(Path.of(path), "half");
    }
    assertThat(undo()).isEmpty();
    assertThat(tree("")).isEmpty();
  }
}
