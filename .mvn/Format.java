import com.google.googlejavaformat.java.Main;

/** Runs google-java-format, which takes only file names, over every source in the project. */
void main(String[] options) throws Exception {
  List<String> arguments = new ArrayList<>(List.of(options));
  for (Path folder : sourceFolders()) {
    try (Stream<Path> files = Files.walk(folder)) {
      files.map(Path::toString).filter(name -> name.endsWith(".java")).forEach(arguments::add);
    }
  }
  Main.main(arguments.toArray(String[]::new));
}

/** Only these are walked, since files elsewhere come and go while tests run. */
List<Path> sourceFolders() throws IOException {
  try (Stream<Path> modules = Files.list(Path.of(""))) {
    return Stream.concat(Stream.of(Path.of(".mvn")), modules.map(module -> module.resolve("src")))
        .filter(Files::isDirectory)
        .toList();
  }
}
