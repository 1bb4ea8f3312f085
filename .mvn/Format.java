import com.google.googlejavaformat.java.Main;

/** Runs google-java-format, which takes only file names, over every source in the project. */
void main(String[] options) throws Exception {
  try (Stream<Path> files = Files.walk(Path.of(""))) {
    Stream<String> sources =
        files
            .filter(
                file -> file.startsWith(".mvn") || file.startsWith(file.getName(0).resolve("src")))
            .map(Path::toString)
            .filter(name -> name.endsWith(".java"));
    Main.main(Stream.concat(Stream.of(options), sources).toArray(String[]::new));
  }
}
