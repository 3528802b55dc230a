package code_test

import (
	"strings"
	"testing"

	"relaybay/pkg/guard/lang/code"
	"relaybay/pkg/policy"
)

func TestTasksOfFabricAndInvoke(t *testing.T) {
	const fabfile = `
from fabric import task
from fabric.api import env, run
LIVE = ["web1", "web2"]

@task
def build(c): c.run("make")

@task(build, hosts=LIVE, name="ship")
def deploy(c, ref="main"):
    c.sudo(f"pull {ref}")

def production():
    env.hosts = ["web9"]

def clear_cache(what): run("rm " + what)`
	for call, want := range map[string]string{
		"build":                      "make",
		"ship --ref v2":              "ssh web1 'pull v2'; ssh web2 'pull v2'; ssh web1 make; ssh web2 make",
		"production clear-cache:tmp": "ssh web9 'rm tmp'",
	} {
		run := code.Run{Entry: code.File{Text: fabfile}, Args: strings.Fields(call)}
		if program, found := code.Tasks(run, nil); !found || strings.Join(program.Commands, "; ") != want {
			t.Errorf("fab %s runs %q", call, program.Commands)
		}
	}
}

func TestOnlyTheWantedFunctionsOfAModuleCount(t *testing.T) {
	const module = `
const pool = new (require('pg').Pool)();
exports.count = () => { return pool.query('SELECT count(*) FROM a') };
async function wipe() { await pool.query('DELETE FROM a') }
function reset() { wipe() }`
	for wanted, effect := range map[string]policy.Effect{"count": policy.Read, "reset": policy.Destroy, "other": policy.NoEffect} {
		_, modules := code.ScanRun(code.Run{
			Language: code.JavaScript, Entry: code.File{Path: "/a.js", Text: "const db = require('./db')\ndb." + wanted + "()"},
			Modules: []code.File{{Path: "/db.js", Text: module}},
		})
		if got := modules[0].DataEffect; got != effect {
			t.Errorf("with %q the effect is %v, want %v", wanted, got, effect)
		}
	}
}
