package dev.tend.resource.augeas;

import dev.tend.api.Bytes;
import dev.tend.api.Failure;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * A text as a lens sees it. Paths are relative to its top, and values have a character for each
 * byte.
 */
final class Tree {
  private final Handle augeas;
  private final Augeas.Spec want;
  private final Layout layout;
  private final String top;

  private Tree(Handle augeas, Augeas.Spec want, Layout layout, String top) {
    this.augeas = augeas;
    this.want = want;
    this.layout = layout;
    this.top = top;
  }

  /** The name keeps it apart from the handle's other trees. */
  static Tree parse(Handle augeas, Augeas.Spec want, Bytes text, String name) throws Failure {
    Tree tree = new Tree(augeas, want, Layout.of(text), "/" + name);
    augeas.remove(tree.top);
    augeas.setRaw(tree.top + "-in", tree.layout.plain());
    if (!augeas.store(want.lens(), tree.top + "-in", tree.top)) {
      throw new Failure(
              "%s:%s: %s cannot read this line (%s); mend it, or choose another lens"
                  .formatted(want.file(), tree.error("line"), want.lens(), tree.error("message")))
          .untouched();
    }
    return tree;
  }

  private String error(String part) throws Failure {
    return augeas.raw("/augeas/text" + top + "/error/" + part).lines().findFirst().orElse("");
  }

  List<String> values(String path) throws Failure {
    List<String> values = new ArrayList<>();
    for (String node : augeas.match(full(path))) {
      values.add(augeas.raw(node));
    }
    return values;
  }

  boolean hasChildren(String path) throws Failure {
    return !augeas.match(full(path) + "/*").isEmpty();
  }

  void set(String path, String value) throws Failure {
    String first = KeywordPaths.steps(path).getFirst();
    String label = first.replaceFirst("\\[.*", "");
    boolean isNewAtTop = label.matches("[\\w-][\\w.-]*") && values(first).isEmpty();
    List<String> nodes = isNewAtTop ? augeas.match(top + "/*") : List.of();
    augeas.setRaw(full(path), value);
    if (!nodes.isEmpty() && text().isEmpty()) {
      moveBeforeBlocks(label, nodes);
    }
  }

  /**
   * Some lenses take no setting after the first block, such as Match in sshd_config. This moves the
   * last node before the first node of each label in turn, from the end, until the lens can write
   * the tree. If it never can, as when a later setting completes the node, the node stays last.
   */
  private void moveBeforeBlocks(String label, List<String> others) throws Failure {
    String last = top + "/*[last()]";
    for (int at = others.size(); at > 0; at--) {
      if (!others.get(at - 1).matches(".*\\[(?!1])\\d+]")) {
        String place = top + "/*[" + at + "]";
        augeas.insert(place, label, true);
        augeas.move(last, place);
        if (text().isPresent()) {
          return;
        }
        augeas.insert(last, label, false);
        augeas.move(place, last);
      }
    }
  }

  void remove(String path) throws Failure {
    augeas.remove(full(path));
  }

  /** Empty if the lens cannot write the tree as it is now. */
  Optional<Bytes> text() throws Failure {
    return augeas.retrieve(want.lens(), top + "-in", top, top + "-out")
        ? Optional.of(layout.restore(augeas.raw(top + "-out")))
        : Optional.empty();
  }

  /** A keyword that the file has in another case is found. One that it lacks is made as written. */
  private String full(String path) throws Failure {
    List<String> steps = KeywordPaths.steps(path);
    String full = top;
    for (int at = 0; at < steps.size(); at++) {
      String lenient = KeywordPaths.ignoringCase(want.lens(), steps, at);
      boolean found =
          !lenient.equals(steps.get(at)) && !augeas.match(full + "/" + lenient).isEmpty();
      full += "/" + (found ? lenient : steps.get(at));
    }
    return full;
  }
}
