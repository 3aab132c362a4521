package dev.tend.resource.augeas;

import static java.util.stream.Collectors.joining;

import dev.tend.api.Bytes;
import dev.tend.api.Failure;
import dev.tend.api.kind.Change;
import dev.tend.api.kind.Diff;
import dev.tend.kit.NativeLibrary;
import dev.tend.kit.edit.TextEdit;
import dev.tend.resource.augeas.AugeasSpec.Setting;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Applies or reverts the settings of a resource in the text of its file. */
record AugeasEdit(NativeLibrary library, AugeasSpec want) implements TextEdit {
  @Override
  public Result apply(Bytes text) throws Failure, InterruptedException {
    try (AugeasSession augeas = AugeasSession.open(library)) {
      return apply(augeas, text);
    }
  }

  private Result apply(AugeasSession augeas, Bytes text) throws Failure {
    AugeasTree tree = AugeasTree.parse(augeas, want, text, "tree");
    List<Diff> diffs = new ArrayList<>();
    for (Setting setting : want.sets()) {
      List<String> found = tree.values(setting.path());
      if (!setting.isMetBy(found)) {
        make(setting, found, tree);
        diffs.add(diff(setting, found, setting.raw().stream().toList()));
      }
    }
    if (diffs.isEmpty()) {
      return Result.unchanged(text);
    }
    Bytes edited = tree.text().orElseThrow(() -> unwritable(diffs));
    verify(augeas, edited, diffs);
    return new Result(Change.Verb.UPDATE, edited, diffs);
  }

  private void make(Setting setting, List<String> found, AugeasTree tree) throws Failure {
    String value = setting.raw().orElse(null);
    if (value == null) {
      tree.remove(setting.path());
    } else if (found.size() > 1) {
      throw new Failure(
              "%s matches %d nodes of %s; choose one, as with %1$s[1]"
                  .formatted(setting.path(), found.size(), want.file()))
          .untouched();
    } else {
      tree.set(setting.path(), value);
    }
  }

  /** A path such as {@code x[last()+1]} would add a node on every check. */
  private void verify(AugeasSession augeas, Bytes edited, List<Diff> diffs) throws Failure {
    AugeasTree tree;
    try {
      tree = AugeasTree.parse(augeas, want, edited, "tree");
    } catch (Failure _) {
      throw unwritable(diffs);
    }
    for (Setting setting : want.sets()) {
      if (!setting.isMetBy(tree.values(setting.path()))) {
        throw new Failure(
                "%s would still differ once %s is written; use a path that finds its own node, and set it once"
                    .formatted(setting.path(), want.file()))
            .untouched();
      }
    }
  }

  private Failure unwritable(List<Diff> diffs) {
    String paths = diffs.stream().map(Diff::field).collect(joining(", "));
    return new Failure(
            "%s cannot write %s with %s as given; check the paths and values against the lens"
                .formatted(want.lens(), want.file(), paths))
        .untouched();
  }

  @Override
  public Optional<Result> revert(Bytes text, Bytes earlier) throws Failure, InterruptedException {
    try (AugeasSession augeas = AugeasSession.open(library)) {
      AugeasTree old = AugeasTree.parse(augeas, want, earlier, "earlier");
      AugeasTree tree = AugeasTree.parse(augeas, want, text, "now");
      List<Diff> diffs = new ArrayList<>();
      List<Setting> changed = new ArrayList<>();
      for (Setting setting : want.sets().reversed()) {
        List<String> found = tree.values(setting.path());
        List<String> former = old.values(setting.path());
        if (!found.equals(former)) {
          if (!setting.isMetBy(found)) {
            return Optional.empty();
          }
          changed.add(setting);
          diffs.add(diff(setting, found, former));
        }
      }
      if (diffs.isEmpty()) {
        return Optional.of(Result.unchanged(text));
      }
      return (apply(augeas, earlier).text().equals(text)
              ? Optional.of(earlier)
              : restored(tree, old, changed))
          .map(it -> new Result(Change.Verb.UPDATE, it, diffs));
    }
  }

  /**
   * The text with the former values. Empty if that takes more than setting or removing single
   * nodes.
   */
  private static Optional<Bytes> restored(AugeasTree tree, AugeasTree old, List<Setting> changed)
      throws Failure {
    for (Setting setting : changed) {
      String path = setting.path();
      List<String> former = old.values(path);
      if (former.isEmpty() && !tree.hasChildren(path)) {
        tree.remove(path);
        removeEmptyParents(tree, old, path);
      } else if (former.size() == 1
          && tree.values(path).size() <= 1
          && (setting.raw().isPresent() || !old.hasChildren(path))) {
        tree.set(path, former.getFirst());
      } else {
        return Optional.empty();
      }
    }
    return tree.text();
  }

  /** Setting AllowUsers/1 made AllowUsers too, and sshd refuses that keyword without a name. */
  private static void removeEmptyParents(AugeasTree tree, AugeasTree old, String path)
      throws Failure {
    List<String> steps = KeywordPaths.steps(path);
    for (int count = steps.size() - 1; count > 0; count--) {
      String parent = String.join("/", steps.subList(0, count));
      if (!old.values(parent).isEmpty()
          || tree.hasChildren(parent)
          || !tree.values(parent).equals(List.of(""))) {
        return;
      }
      tree.remove(parent);
    }
  }

  private static Diff diff(Setting setting, List<String> from, List<String> to) {
    return Diff.of(setting.path(), shown(from), shown(to));
  }

  private static Optional<String> shown(List<String> values) {
    return values.stream()
        .map(value -> '"' + AugeasSession.decode(value).replaceAll("\\p{Cc}", "?") + '"')
        .reduce((one, other) -> one + ", " + other);
  }
}
