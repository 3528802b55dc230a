package cli

import (
	"bufio"
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"runtime"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"relaybay/internal/node"
	"relaybay/internal/web"
	"relaybay/internal/web/gate"
	"relaybay/pkg/access"
)

func (a *app) uiCommands() []*cobra.Command {
	var options web.Options
	var noOpen bool
	command := &cobra.Command{
		Use: "ui", Short: "Open the dashboard",
		Long: "Serves the dashboard until you stop it, and prints a link that signs you in once. Teammates sign in with\n" +
			"their own tokens. Beyond loopback it needs TLS: a certificate, or a proxy that you declare.",
		Example: `  relaybay ui
  relaybay ui --listen 0.0.0.0:7465 --tls-cert cert.pem --tls-key key.pem --no-open
  relaybay ui --proxy-url https://relaybay.example.com --no-open`,
		Args: takes(0, 0),
		RunE: a.run(func(ctx context.Context, s *node.Session, _ []string) error {
			ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
			defer stop()
			options.Token = os.Getenv(access.TokenVariable)
			if team, _ := s.Node.Team(); team != nil {
				options.Token = "" // it is the team's
				a.printf("The team's dashboard is at %s. This one shows the projects that are registered only on this machine.\n", team.Server)
			}
			server, err := web.Listen(ctx, s.Node, options)
			if err != nil {
				return err
			}
			link, err := a.printLink(ctx, server)
			if err != nil {
				return err
			}
			if !noOpen {
				go a.openBrowser(link)
			}
			if a.interactive() {
				a.printf("Press Enter for a new link, or Ctrl-C to stop.\n")
				go a.printLinksOnEnter(ctx, server)
			}
			return server.Serve(ctx)
		}),
	}
	command.Flags().BoolVar(&noOpen, "no-open", false, "print the link without opening a browser")
	withListening(command, &options)
	return []*cobra.Command{command}
}

// withListening adds the flags that say where and how a dashboard listens.
func withListening(command *cobra.Command, options *web.Options) {
	flags := command.Flags()
	flags.StringVar(&options.Listen, "listen", web.DefaultAddress, "the `address` to listen on; port 0 picks a free one")
	flags.StringVar(&options.CertFile, "tls-cert", "", "serve TLS with the certificate in this PEM `file`")
	flags.StringVar(&options.KeyFile, "tls-key", "", "the PEM `file` with the certificate's key")
	flags.StringVar(&options.ProxyURL, "proxy-url", "", "the https `origin` at which a proxy serves the dashboard")
	command.MarkFlagsRequiredTogether("tls-cert", "tls-key")
}

func (a *app) printLink(ctx context.Context, server *web.Server) (string, error) {
	link, err := server.NewLink(ctx)
	if err != nil {
		return "", err
	}
	a.printf("Sign in to the dashboard with this link. It works once, within %d minutes:\n  %s\n", int(gate.LinkLifetime.Minutes()), link)
	return link, nil
}

func (a *app) printLinksOnEnter(ctx context.Context, server *web.Server) {
	keepRunningInBackground()
	for lines := bufio.NewReader(a.in); ; {
		switch _, err := lines.ReadString('\n'); {
		case err == nil:
			if _, err := a.printLink(ctx, server); err != nil {
				a.warnf("could not make a link: %v", err)
			}
		case errors.Is(err, io.EOF):
			return
		default:
			time.Sleep(time.Second) // a background job cannot read its terminal until it is brought back
		}
	}
}

func (a *app) openBrowser(link string) {
	opener := exec.Command("xdg-open", link)
	switch runtime.GOOS {
	case "darwin":
		opener = exec.Command("open", link)
	case "windows":
		opener = exec.Command("rundll32", "url.dll,FileProtocolHandler", link)
	}
	if err := opener.Run(); err != nil {
		a.warnf("could not open a browser (%v); open the link yourself", err)
	}
}
