package dev.tend.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A program that can make a {@link ManagedFiles}. */
interface ComparedTool {
  String name();

  /** Writes the tool's description of the tree in the folder, and returns the command for it. */
  List<String> prepare(ManagedFiles tree, Path folder) throws IOException;

  record Tend(Path program) implements ComparedTool {
    @Override
    public String name() {
      return "Tend";
    }

    @Override
    public List<String> prepare(ManagedFiles tree, Path folder) throws IOException {
      return command("apply", Files.writeString(folder.resolve("graph.yaml"), graph(tree)));
    }

    List<String> command(String verb, Path graph) {
      String prefix = graph.resolveSibling("state").toString();
      return List.of(program.toString(), verb, graph.toString(), "--prefix", prefix);
    }

    static String graph(ManagedFiles tree) {
      StringBuilder text = new StringBuilder("graph: bench\nresources:\n  file:\n");
      for (Path folder : tree.folders()) {
        text.append("  - name: %s/\n".formatted(folder));
      }
      for (Path file : tree.files()) {
        text.append(
            "  - name: %s\n    content: \"%s\\n\"\n    mode: 0640\n"
                .formatted(file, ManagedFiles.LINE));
      }
      return text.toString();
    }
  }

  record CfEngine() implements ComparedTool {
    @Override
    public String name() {
      return "cf-agent";
    }

    @Override
    public List<String> prepare(ManagedFiles tree, Path folder) throws IOException {
      StringBuilder text =
          new StringBuilder(
              """
              body common control { bundlesequence => { "main" }; }
              body perms private { mode => "0640"; rxdirs => "false"; }
              bundle agent main { files:
              """);
      for (Path made : tree.folders()) {
        text.append("\"%s/.\" create => \"true\";\n".formatted(made));
      }
      for (Path file : tree.files()) {
        text.append(
            "\"%s\" create => \"true\", perms => private, content => \"%s\n\";\n"
                .formatted(file, ManagedFiles.LINE));
      }
      Path policy = Files.writeString(folder.resolve("main.cf"), text.append("}\n"));
      Path state = folder.resolve("state");
      Path programs = Files.createDirectories(state.resolve("bin"));
      Files.createSymbolicLink(programs.resolve("cf-promises"), Path.of("/usr/bin/cf-promises"));
      return List.of("cf-agent", "-K", "-w", state.toString(), "-f", policy.toString());
    }
  }

  record Ansible() implements ComparedTool {
    /** Ansible takes half a second for each file. */
    static final int MOST_FILES = 100;

    @Override
    public String name() {
      return "ansible-playbook";
    }

    @Override
    public List<String> prepare(ManagedFiles tree, Path folder) throws IOException {
      StringBuilder text = new StringBuilder("- hosts: all\n  gather_facts: false\n  tasks:\n");
      for (Path made : tree.folders()) {
        text.append("  - file: {path: %s, state: directory}\n".formatted(made));
      }
      for (Path file : tree.files()) {
        text.append(
            "  - copy: {dest: %s, content: \"%s\\n\", mode: '0640'}\n"
                .formatted(file, ManagedFiles.LINE));
      }
      return List.of(
          "env",
          "LC_ALL=C.UTF-8",
          "ANSIBLE_PIPELINING=1",
          "ANSIBLE_HOME=" + folder,
          "ANSIBLE_REMOTE_TEMP=" + folder,
          "ansible-playbook",
          "-c",
          "local",
          "-i",
          "localhost,",
          "-e",
          "ansible_python_interpreter=/usr/bin/python3",
          Files.writeString(folder.resolve("play.yaml"), text).toString());
    }
  }

  record Puppet() implements ComparedTool {
    @Override
    public String name() {
      return "puppet apply";
    }

    @Override
    public List<String> prepare(ManagedFiles tree, Path folder) throws IOException {
      return command(folder, "apply", manifest(tree, folder).toString());
    }

    static Path manifest(ManagedFiles tree, Path folder) throws IOException {
      StringBuilder text = new StringBuilder();
      for (Path made : tree.folders()) {
        text.append("file { '%s': ensure => directory }\n".formatted(made));
      }
      for (Path file : tree.files()) {
        text.append(
            "file { '%s': ensure => file, content => \"%s\\n\", mode => '0640' }\n"
                .formatted(file, ManagedFiles.LINE));
      }
      return Files.writeString(folder.resolve("site.pp"), text);
    }

    /** It keeps all its state in the folder. */
    static List<String> command(Path folder, String... words) throws IOException {
      List<String> command = new ArrayList<>(List.of("puppet"));
      command.addAll(List.of(words));
      for (String place :
          List.of("confdir", "codedir", "vardir", "logdir", "rundir", "publicdir", "ssldir")) {
        command.add("--" + place + "=" + Files.createDirectories(folder.resolve(place)));
      }
      return command;
    }
  }
}
