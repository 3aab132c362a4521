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
    boolean isNewAtTop = path.matches("[\\w-][\\w.-]*") && values(path).isEmpty();
    List<String> last = augeas.match(top + "/*[last()]");
    augeas.setRaw(full(path), value);
    if (isNewAtTop && !last.isEmpty() && text().isEmpty()) {
      // Some lenses take no setting after the first block, such as Match in sshd_config.
      remove(path);
      augeas.insertBefore(last.getFirst().replaceFirst("\\[\\d+]$", "") + "[1]", path);
      augeas.setRaw(full(path), value);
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

  private String full(String path) {
    return top + (path.startsWith("/") ? "" : "/") + path;
  }
}
