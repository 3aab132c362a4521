package dev.tend.resource.exec;

import dev.tend.api.kind.TextOrList;
import dev.tend.resource.exec.ExecSpec.GuardSpec;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The fields of an exec, for a test to fill in. */
final class ExecSpecBuilder {
  TextOrList cmd = text("echo ran >>log");
  String shell = "/bin/sh";
  long timeout;
  TextOrList watchcmd = text("");
  String watchshell = "";
  TextOrList ifcmd = text("");
  String ifshell = "";
  TextOrList unless = text("");
  Path cwd;
  Map<String, String> env = Map.of();
  String user = "";
  String group = "";
  Optional<Path> creates = Optional.empty();
  List<Integer> returns = List.of();
  boolean refreshonly;
  List<GuardSpec> guards = List.of();
  int tries = 1;
  boolean autoShell;
  List<String> unsetEnv = List.of();
  Optional<String> umask = Optional.empty();
  ExecSpec.LogOutput logOutput = ExecSpec.LogOutput.ON_FAILURE;

  ExecSpecBuilder(Path cwd) {
    this.cwd = cwd;
  }

  static TextOrList text(String text) {
    return new TextOrList.Text(text);
  }

  static TextOrList list(String... items) {
    return new TextOrList.Items(List.of(items));
  }

  ExecSpec spec() {
    return new ExecSpec(
        cmd,
        Optional.of(shell),
        timeout,
        Optional.of(watchcmd),
        Optional.of(watchshell),
        Optional.of(ifcmd),
        Optional.of(ifshell),
        Optional.of(unless),
        Optional.of(cwd),
        env,
        Optional.of(user),
        Optional.of(group),
        creates,
        returns,
        refreshonly,
        Optional.empty(),
        guards,
        0,
        tries,
        0,
        autoShell,
        unsetEnv,
        umask,
        logOutput);
  }
}
