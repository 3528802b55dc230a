package kube

import (
	"cmp"
	"fmt"
	"path"
	"strings"

	"relaybay/pkg/guard/engine"
	"relaybay/pkg/guard/flags"
	"relaybay/pkg/guard/lang/bash"
	"relaybay/pkg/policy"
)

var selectionRows = []engine.Program{
	{Names: "kubectx kubens", Model: kubectx, Local: true, Examples: `destroy kubectx acme-prod && kubectl delete ns shop`},
	{
		Names:    "kubie",
		Grammar:  flags.Grammar{StopAt: 4},
		Model:    kubie,
		Examples: `destroy kubie exec acme-prod shop kubectl delete pod web-0`,
	},
}

// Keys of the switches that `kubectl config` and its kin make.
const (
	kubeContextSwitch   = "kube context in "
	previousKubeContext = "previous kube context"
	lastSwitchBack      = "the statement that last switched the kube context back"
	kubeNamespaceSwitch = "kube namespace of "
	kubeClusterSwitch   = "kube cluster of "
	kubeServerSwitch    = "kube server of "
)

func kubectlConfig(c *engine.Call) {
	aim := kubectlAim(c)
	c.Offline()
	c.TakesText()
	switch c.Operand(1) {
	case "use-context", "use":
		UseContext(c, c.Operand(2))
	case "set":
		setKubeProperty(c, c.Operand(2), c.Operand(3))
	case "set-context":
		editKubeContext(c, kubeNamespaceSwitch, c.Operand(2), c.Value("-n --namespace"))
		editKubeContext(c, kubeClusterSwitch, c.Operand(2), c.Value("--cluster"))
	case "set-cluster":
		setKubeProperty(c, "clusters."+c.Operand(2)+".server", c.Value("--server"))
	case "rename-context":
		aim.Context = engine.Found{Text: c.Operand(2)}
		_, context := aim.settle(c)
		editKubeContext(c, kubeNamespaceSwitch, c.Operand(3), aim.Namespace)
		editKubeContext(c, kubeClusterSwitch, c.Operand(3), cmp.Or(c.Selected(kubeClusterSwitch+context.Name).Text, context.Cluster))
	case "current-context":
		_, context := aim.settle(c)
		c.Prints(context.Name + "\n")
	case "get-contexts":
		if c.Value("-o --output") == "name" {
			listContexts(c)
		}
	}
}

// setKubeProperty follows `kubectl config set`. A name in the property may hold dots.
func setKubeProperty(c *engine.Call, property, value string) {
	list, rest, _ := strings.Cut(property, ".")
	name, field := strings.TrimSuffix(rest, path.Ext(rest)), path.Ext(rest)
	switch list + field {
	case "current-context":
		UseContext(c, value)
	case "contexts.namespace":
		editKubeContext(c, kubeNamespaceSwitch, name, value)
	case "contexts.cluster":
		editKubeContext(c, kubeClusterSwitch, name, value)
	case "clusters.server":
		if value != "" {
			c.Select(kubeServerSwitch+name, engine.Found{Text: value})
		}
	}
}

func listContexts(c *engine.Call) {
	c.Out = bash.Lazy(func() string {
		var names strings.Builder
		for _, context := range kubeconfig(c, c.Value("--kubeconfig")).Contexts {
			names.WriteString(context.Name + "\n")
		}
		return names.String()
	})
}

func kubectx(c *engine.Call) {
	c.Offline()
	switch {
	case c.Has("-d -c -u"):
	case c.Name == "kubens":
		editKubeContext(c, kubeNamespaceSwitch, "", c.Operand(0))
	case len(c.Operands) == 0:
		listContexts(c)
	case c.Operand(0) == "-":
		switchBack(c)
	default:
		UseContext(c, c.Operand(0))
	}
}

// switchBack follows `kubectx -`. A statement is followed once for each way that leads to it, and must switch only once.
func switchBack(c *engine.Call) {
	statement := fmt.Sprint(c.Process().Via, c.Process().Offset)
	if c.Selected(lastSwitchBack).Text != statement {
		UseContext(c, cmp.Or(c.Selected(previousKubeContext).Text, bash.Hole))
		c.Select(lastSwitchBack, engine.Found{Text: statement})
	}
}

// kubie selects a context for one command only.
func kubie(c *engine.Call) {
	if c.Operand(0) == "exec" {
		engine.WithOwnSelections(c, func() {
			UseContext(c, c.Operand(1))
			editKubeContext(c, kubeNamespaceSwitch, "", c.Operand(2))
			c.Start(c.From(3)...)
		})
	}
}

// UseContext follows a command that makes a kube context the current one.
func UseContext(c *engine.Call, name string) {
	c.Reach(policy.Write, nil)
	c.TakesText() // selecting a cluster does not reach it
	engine.MayAimAt(c, policy.Identifier{Kind: policy.NameContext, Name: name})
	if !c.Away && name != "" {
		aim := Aim{file: c.Value("--kubeconfig")}
		_, previous := aim.settle(c)
		c.Select(lastSwitchBack, engine.Found{})
		c.Select(previousKubeContext, engine.Found{Text: previous.Name})
		c.Select(contextSwitch(c, aim.file),
			engine.Found{Text: name, After: ", the kube context selected earlier in the command"})
	}
}

// editKubeContext sets a field of a context, or of the current one for "".
func editKubeContext(c *engine.Call, field, context, value string) {
	aim := Aim{Context: engine.Found{Text: context}, file: c.Value("--kubeconfig")}
	c.Offline()
	if value != "" {
		_, settled := aim.settle(c)
		c.Select(field+settled.Name, engine.Found{Text: value})
	}
}

// asEdited gives the environments behind a context whose cluster or server was set earlier in the command.
func (aim Aim) asEdited(c *engine.Call) []engine.Target {
	if aim.server != "" {
		return nil
	}
	_, context := aim.settle(c)
	aim.cluster = cmp.Or(aim.cluster, c.Selected(kubeClusterSwitch+context.Name).Text)
	aim.server = c.Selected(kubeServerSwitch + cmp.Or(aim.cluster, context.Cluster)).Text
	if aim.server != "" {
		aim.cluster = ""
	} else if aim.cluster == "" {
		return nil
	}
	aim.Context.After = ", as set earlier in the command"
	return aim.asStored(c)
}
