import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.antlr.v4.Tool;
import org.antlr.v4.runtime.*;

/**
 * Usage: AntlrCheck FOLDER NAME...
 *
 * <p>Generates and compiles a parser for each NAME.g4, all in one JVM. Each line of NAME.txt is an
 * input, as decimal code points. Prints a line for each grammar, with 1 for each accepted input and
 * 0 for each rejected one. Warnings count as errors.
 */
public class AntlrCheck {
  public static void main(String[] arguments) throws Exception {
    Path folder = Path.of(arguments[0]);
    List<String> names = List.of(arguments).subList(1, arguments.length);
    generate(folder, names);
    compile(folder);
    ClassLoader loader =
        new URLClassLoader(new URL[] {folder.toUri().toURL()}, AntlrCheck.class.getClassLoader());
    for (String name : names) {
      for (String line : Files.readAllLines(folder.resolve(name + ".txt"))) {
        int[] codes =
            Arrays.stream(line.split(" ")).filter(s -> !s.isEmpty()).mapToInt(Integer::parseInt).toArray();
        System.out.print(accepts(loader, name, new String(codes, 0, codes.length)) ? 1 : 0);
      }
      System.out.println();
    }
  }

  static void generate(Path folder, List<String> names) {
    List<String> options = new ArrayList<>(List.of("-Werror", "-no-listener"));
    names.forEach(name -> options.add(folder.resolve(name + ".g4").toString()));
    Tool tool = new Tool(options.toArray(String[]::new));
    tool.processGrammarsOnCommandLine();
    if (tool.getNumErrors() > 0) System.exit(1);
  }

  static void compile(Path folder) throws Exception {
    try (Stream<Path> files = Files.list(folder)) {
      String[] sources =
          files.map(Path::toString).filter(file -> file.endsWith(".java")).toArray(String[]::new);
      if (ToolProvider.getSystemJavaCompiler().run(null, null, null, sources) != 0) System.exit(1);
    }
  }

  static boolean accepts(ClassLoader loader, String name, String input) throws Exception {
    Lexer lexer =
        (Lexer)
            loader
                .loadClass(name + "Lexer")
                .getConstructor(CharStream.class)
                .newInstance(CharStreams.fromString(input));
    Parser parser =
        (Parser)
            loader
                .loadClass(name + "Parser")
                .getConstructor(TokenStream.class)
                .newInstance(new CommonTokenStream(lexer));
    parser.removeErrorListeners();
    parser.getClass().getMethod("start").invoke(parser);
    return parser.getNumberOfSyntaxErrors() == 0;
  }
}
