package dev.tend.resource.augeas;

import dev.tend.api.Bytes;
import dev.tend.api.Failure;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * A text as a lens has parsed it. Paths are relative to its top, and values have one character for
 * each byte.
 */
record AugeasTree(AugeasSession augeas, AugeasSpec want, NormalizedText layout, String top) {

  /** The name keeps the tree apart from the session's other trees. */
  static AugeasTree parse(AugeasSession augeas, AugeasSpec want, Bytes text, String name)
      throws Failure {
    AugeasTree tree = new AugeasTree(augeas, want, NormalizedText.of(text), "/" + name);
    augeas.remove(tree.top);
    augeas.setRaw(tree.top + "-in", tree.layout.text());
    if (!augeas.store(want.lens(), tree.top + "-in", tree.top)) {
      throw new Failure(
              "%s:%s: %s cannot read this line (%s); mend it, or choose another lens"
                  .formatted(want.file(), tree.error("line"), want.lens(), tree.error("message")))
          .untouched();
    }
    return tree;
  }

  private String error(String part) throws Failure {
    return augeas.getRaw("/augeas/text" + top + "/error/" + part).lines().findFirst().orElse("");
  }

  List<String> values(String path) throws Failure {
    List<String> values = new ArrayList<>();
    for (String node : augeas.match(absolutePath(path))) {
      values.add(augeas.getRaw(node));
    }
    return values;
  }

  boolean hasChildren(String path) throws Failure {
    return !augeas.match(absolutePath(path) + "/*").isEmpty();
  }

  void set(String path, String value) throws Failure {
    String first = KeywordPaths.steps(path).getFirst();
    String label = first.replaceFirst("\\[.*", "");
    boolean isNewAtTop = label.matches("[\\w-][\\w.-]*") && values(first).isEmpty();
    List<String> nodes = isNewAtTop ? augeas.match(top + "/*") : List.of();
    augeas.setRaw(absolutePath(path), value);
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
    augeas.remove(absolutePath(path));
  }

  /** Empty if the lens cannot write the tree as it is now. */
  Optional<Bytes> text() throws Failure {
    return augeas.retrieve(want.lens(), top + "-in", top, top + "-out")
        ? Optional.of(layout.restore(augeas.getRaw(top + "-out")))
        : Optional.empty();
  }

  /** A keyword that the file has in another case is found. One that it lacks is made as written. */
  private String absolutePath(String path) throws Failure {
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
