package dev.tend.resource.file;

import dev.tend.api.Bytes;
import dev.tend.api.kind.TextOrList;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** The fields of a file resource, for a test to fill in. */
final class Fields {
  private final String path;
  private String dirname = "";
  private String basename = "";
  private Spec.State state = Spec.State.EXISTS;
  private Bytes content;
  private Path source;
  private String target = "";
  private String owner = "";
  private String group = "";
  private String mode = "";
  private boolean recurse;
  private boolean purge;
  private boolean force;
  private boolean replace = true;
  private TextOrList validate;
  private Spec.Mismatch mismatch = Spec.Mismatch.FAIL;
  private Boolean parents;
  private boolean mirror = true;
  private boolean adopt = true;
  private Mode umask;
  private boolean diff = true;

  Fields(String path) {
    this.path = path;
  }

  Fields dirname(String value) {
    dirname = value;
    return this;
  }

  Fields basename(String value) {
    basename = value;
    return this;
  }

  Fields absent() {
    state = Spec.State.ABSENT;
    return this;
  }

  Fields content(String value) {
    return content(Bytes.utf8(value));
  }

  Fields content(Bytes value) {
    content = value;
    return this;
  }

  Fields source(Path value) {
    source = value;
    return this;
  }

  Fields target(String value) {
    target = value;
    return this;
  }

  Fields owner(String value) {
    owner = value;
    return this;
  }

  Fields group(String value) {
    group = value;
    return this;
  }

  Fields mode(String value) {
    mode = value;
    return this;
  }

  Fields recurse() {
    recurse = true;
    return this;
  }

  Fields purge() {
    purge = true;
    return this;
  }

  Fields force() {
    force = true;
    return this;
  }

  Fields noReplace() {
    replace = false;
    return this;
  }

  Fields validate(String script) {
    validate = new TextOrList.Text(script);
    return this;
  }

  Fields validate(List<String> command) {
    validate = new TextOrList.Items(command);
    return this;
  }

  Fields optional() {
    state = Spec.State.OPTIONAL;
    return this;
  }

  Fields mismatch(Spec.Mismatch value) {
    mismatch = value;
    return this;
  }

  Fields parents(boolean value) {
    parents = value;
    return this;
  }

  Fields noMirror() {
    mirror = false;
    return this;
  }

  Fields noAdopt() {
    adopt = false;
    return this;
  }

  Fields umask(String value) {
    umask = Mode.parse(value);
    return this;
  }

  Fields noDiff() {
    diff = false;
    return this;
  }

  Spec spec() {
    return new Spec(
        path,
        Optional.of(dirname),
        Optional.of(basename),
        state,
        Optional.ofNullable(content),
        Optional.ofNullable(source),
        Optional.of(target),
        Optional.of(owner),
        Optional.of(group),
        Optional.of(Mode.parse(mode)),
        recurse,
        purge,
        force,
        replace,
        Optional.ofNullable(validate),
        mismatch,
        Optional.ofNullable(parents),
        mirror,
        adopt,
        Optional.ofNullable(umask),
        diff);
  }
}
