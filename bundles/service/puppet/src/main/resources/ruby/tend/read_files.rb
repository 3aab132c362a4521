# frozen_string_literal: true

module Tend
  # Notes the files that file(), template() and their kin read, each with its size and time just
  # before. They may lie anywhere, so Tend cannot know of them before the compile.
  module ReadFiles
    @named = {}
    @read = {}

    class << self
      def install
        Puppet::Parser::Files.singleton_class.prepend(Naming)
        Puppet::FileSystem.singleton_class.prepend(Reading)
      end

      def named(path)
        @named[path.to_s] = true if path
        path
      end

      def reading(path)
        name = path.to_s
        return if !@named[name] || name.start_with?('/proc/', '/sys/', '/dev/') || !File.file?(name)

        stat = File.stat(name)
        @read[name] ||= "#{stat.size} #{(stat.mtime.to_r * 1000).floor}"
      end

      def versions
        @read
      end
    end

    # Every such function finds its file through one of these.
    module Naming
      def find_file(*)
        ReadFiles.named(super)
      end

      def find_template(*)
        ReadFiles.named(super)
      end
    end

    # A file that is only looked for, as by find_file(), is no input.
    module Reading
      %i[read read_preserve_line_endings binread].each do |name|
        define_method(name) do |path, *rest|
          ReadFiles.reading(path)
          super(path, *rest)
        end
        ruby2_keywords(name)
      end
    end
  end
end
