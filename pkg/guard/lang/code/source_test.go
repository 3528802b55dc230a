package code

import (
	"fmt"
	"strings"
	"testing"

	"relaybay/pkg/policy"
)

// describe writes what a program shows on one line, leaving out what is empty.
func describe(p Program) string {
	var parts []string
	for _, part := range []struct {
		name   string
		values []string
	}{{"env", p.Variables}, {"at", p.Addresses}, {"runs", p.Commands}} {
		if len(part.values) > 0 {
			parts = append(parts, part.name+"["+strings.Join(part.values, "|")+"]")
		}
	}
	for _, request := range p.Requests {
		parts = append(parts, strings.TrimSpace(fmt.Sprint(request.Method, " ", request.URL, " ", request.Body)))
	}
	for _, flag := range []struct {
		name string
		set  bool
	}{{p.DataEffect.String(), p.DataEffect != policy.NoEffect}, {"dotenv", p.LoadsDotenv}, {"opaque", p.Opaque}, {"offline", !p.Connects && !p.Opaque}} {
		if flag.set {
			parts = append(parts, flag.name)
		}
	}
	return strings.ReplaceAll(strings.Join(parts, " "), hole, "?")
}

var programs = []struct {
	language   Language
	text, want string
}{
	{Python, "import psycopg\n\nwith psycopg.connect(\"postgres://db.x.io/shop\") as conn:\n    conn.execute(\"DELETE FROM carts\")",
		"at[postgres://db.x.io/shop] destroy"},
	{Python, "import psycopg2\nH = 'db.x.io'\nc = psycopg2.connect(f'postgres://{H}/shop').cursor()\nc.execute('select count(*) '\n 'from t where a = %s', ('b.x.io',))",
		"at[db.x.io|postgres://db.x.io/shop] read"},
	{Python, "import pymysql\nc = pymysql.connect(host='localhost', port=13306, database='billing')\nc.cursor().execute(open('x.sql').read())",
		"at[tcp://localhost:13306/billing] unknown"},
	{Python, `"""Never use https://api.x.io."""` + "\n# db.x.io\nimport json, re\nprint('https://api.x.io')", "offline"},
	{Python, "from urllib.parse import urlparse\nprint(urlparse('postgres://db.x.io/a').hostname)", "offline"},
	{Python, "from pathlib import Path\np = Path('a.md')\np.write_text(p.read_text().replace('a', 'b'))\nd = {}\nd.update(a=1)", "offline"},
	{Python, "import requests; print(requests.post('https://api.x.io/jobs', json={'name': 'b.x.io'}).status_code)",
		`at[https://api.x.io/jobs] POST https://api.x.io/jobs {"name":"b.x.io"}`},
	{Python, "import os, httpx\nB = os.environ.get('API', 'https://x.io')\nwith httpx.Client(base_url=B) as c:\n  c.delete('/a/%s' % 7).json().get('x')",
		"env[API] at[https://x.io] DELETE ${API:-https://x.io}/a/7"},
	{Python, "import urllib.request as u\nu.urlopen(u.Request('https://x.io/a', method='DELETE'))", "at[https://x.io/a] DELETE https://x.io/a"},
	{Python, "import requests\ndef api(method, path):\n    return requests.request(method, BASE + path)\nBASE = 'https://x.io'\napi('GET', '/a')",
		"at[https://x.io/a] GET https://x.io/a"},
	{Python, "import http.client\nc = http.client.HTTPSConnection('x.io')\nc.request('PUT', '/a')", "at[https://x.io/a] PUT https://x.io/a"},
	{Python, "import subprocess\ndef kc(*args):\n    subprocess.run(['kubectl', *args], check=True)\nfor ns in ['a', 'b c']:\n    kc('delete', 'ns', ns)",
		"runs[kubectl delete ns a|kubectl delete ns 'b c']"},
	{Python, "import os\nos.system(f\"psql {os.environ['URL']} -c 'drop table {t}'\")", "env[URL] runs[psql ${URL} -c 'drop table ?']"},
	{Python, "from dotenv import load_dotenv\nfrom app.db import reset\nload_dotenv('.env.production')\nreset()",
		"dotenv opaque"},
	{Python, "import redis\nr = redis.Redis(host='cache.x.io')\nfor k in r.scan_iter('a*'):\n    print(k.decode(), r.ttl(k))", "at[cache.x.io] read"},
	{Python, "import redis\nredis.from_url('redis://cache.x.io').delete('a')", "at[redis://cache.x.io] destroy"},
	{Python, "from pymongo import MongoClient\ndb = MongoClient('mongodb://m.x.io')['c']\nd = db.p.find_one({})\nd.update(a=1)", "at[mongodb://m.x.io] read"},
	{Python, "import boto3\nboto3.client('s3').delete_object(Bucket='b', Key='k')", "destroy"},
	{Python, "import boto3\nfor b in boto3.client('s3').list_buckets()['Buckets']:\n  print(b['Name'])", "read"},
	{Python, "from sqlalchemy import create_engine, text\nwith create_engine(u).connect() as c:\n  print(c.execute(text('SELECT 1')).fetchall())", "read"},
	{Python, "import paramiko\nc = paramiko.SSHClient()\nc.connect('shop-prod')\nc.exec_command('rm -rf /srv')", "runs[ssh shop-prod 'rm -rf /srv']"},
	{Python, "import sqlite3\nsqlite3.connect('a.db').execute('DELETE FROM t')", "destroy offline"},
	{Python, "import requests, subprocess, sys\nrequests.Session().headers.get('a')\nsubprocess.run([sys.executable, 'a.py'])", "runs[python3 a.py]"},
	{JavaScript, "console.log(require('./package.json').version)", "offline"},
	{JavaScript, "import a from 'redis'; a['']()", "unknown"},
	{Python, "exec(open('x.py').read())", "opaque"},
	{Python, "import requests\nU = 'https://a.x.io' if live else 'https://b.x.io'\nrequests.get(U)", "at[https://a.x.io|https://b.x.io] GET ?"},

	{JavaScript, "fetch('https://x.io/c/77', { method: 'DELETE' }).then(r => console.log(r.status))", "at[https://x.io/c/77] DELETE https://x.io/c/77"},
	{JavaScript, "console.log(new URL('https://x.io/a').host) // fetch('https://x.io')\nconst re = /'/; require('fs').readFileSync('a')", "offline"},
	{JavaScript, "const { sync } = require(\"@acme/sync\");\nsync({ url: process.env.DATABASE_URL });", "env[DATABASE_URL] opaque"},
	{JavaScript, "import 'dotenv/config'\nimport { Pool } from 'pg'\nconst { DB } = process.env\nconst p = new Pool({connectionString: DB})\n" +
		"async function main(): Promise<void> { await p.query(`TRUNCATE ${t}`); await p.end() }\nmain()", "env[DB] destroy dotenv"},
	{JavaScript, "import axios from 'axios'; const api = axios.create({baseURL: 'https://x.io'}); await api.post('/a', {b: 1})",
		`at[https://x.io/a] POST https://x.io/a {"b":"1"}`},
	{JavaScript, "const {execSync, spawn: s} = require('node:child_process'); execSync(`kubectl delete ns ${'a'}`); s('ssh', ['h', 'ls -l'])",
		"runs[kubectl delete ns a|ssh h 'ls -l']"},
	{JavaScript, "const {PrismaClient} = require('@prisma/client'); new PrismaClient().user.deleteMany()", "destroy"},
	{JavaScript, "import {createClient} from '@supabase/supabase-js'\nconst s = createClient('https://a.x.io', k)\nawait s.from('t').select('*').eq('a', 1)",
		"at[https://a.x.io] read"},
	{JavaScript, "import postgres from 'postgres'; const sql = postgres(process.env.U!); await sql`update t set a = ${1}`", "env[U] destroy"},
	{JavaScript, "import pg from 'pg'; await new pg.Client().query<{ id: Map<a, b> }>(`${head} DELETE FROM t`)", "destroy"},
	{JavaScript, "require('dotenv').config({path: '.env.prod'}); const db = require('../db'); db.users.drop()", "destroy dotenv opaque"},
	{JavaScript, "require('https').request({hostname: 'x.io', path: '/a', method: 'POST'}).end()", "at[https://x.io/a] POST https://x.io/a"},
	{JavaScript, "const go = async (method) => { await fetch(`${process.env.API}/a`, { method }) }; go('PUT')", "env[API] PUT ${API}/a"},
	{JavaScript, "import {S3Client, DeleteObjectCommand} from '@aws-sdk/client-s3'; new S3Client({}).send(new DeleteObjectCommand({}))", "destroy"},

	{Ruby, "require 'net/http'\nputs Net::HTTP.get(URI('https://x.io/a'))", "at[https://x.io/a] GET https://x.io/a"},
	{Ruby, "require 'net/http'\nu = URI('https://x.io/a')\nNet::HTTP.start(u.host) { |h| h.request(Net::HTTP::Delete.new(u)) }",
		"at[https://x.io/a] DELETE https://x.io/a"},
	{Ruby, "require 'pg'\nc = PG.connect(ENV['U'])\nc.exec <<~SQL\n  DROP TABLE a\nSQL\nc.close", "env[U] destroy"},
	{Ruby, "h = 'a'\nputs `ssh #{h} ls`\nsystem 'rm', '-r', 'a b'", "runs[ssh a ls|rm -r 'a b']"},
	{Ruby, "require 'yaml'\nputs YAML.load_file('a.yml')['db.x.io'] # system('x')", "offline"},

	{PHP, `<?php $db = new PDO('mysql:host=m.x.io;dbname=b'); $db->exec("DELETE FROM $t");`, "at[mysql:host=m.x.io;dbname=b] destroy"},
	{PHP, `$c = curl_init('https://x.io/' . 'a'); curl_setopt($c, CURLOPT_CUSTOMREQUEST, 'DELETE'); curl_exec($c);`, "at[https://x.io/a] DELETE https://x.io/a"},
	{PHP, `echo parse_url(getenv('U'))['host']; echo "https://x.io";`, "env[U] offline"},
}

func TestScan(t *testing.T) {
	for _, c := range programs {
		if got := describe(Scan(c.text, c.language)); got != c.want {
			t.Errorf("%s\n got %s\nwant %s", c.text, got, c.want)
		}
	}
}

func TestORM(t *testing.T) {
	for want, lines := range map[policy.Effect][]string{
		policy.Read: {"puts User.count", "p User.where(admin: true).pluck(:email)", "puts User.last.email", "puts Rails.env",
			"User.find_each { |u| puts u.email }", `puts Order.where("created_at > ?", 1.day.ago).group(:status).count.inspect`,
			"ActiveRecord::Base.connection.execute('SELECT 1')", "from shop.models import Order; print(Order.objects.filter(a=1).count())",
			`echo App\Models\User::where('a', 1)->count();`, "User::count()", "DB::table('users')->get()", "puts User.find_by(name: 'delete_all').id"},
		policy.Write: {"User.create!(name: 'a')", "Coupon.objects.create(code='a')", "DB::table('a')->insert(['b' => 1])", "u = User.new(a: 1); u.save!"},
		policy.Unknown: {"", "Billing::Settle.call", "User.last.deactivate", "User.first.ban!", "from shop import tasks; tasks.settle()", "reset_everything",
			"system('ls')", "Artisan::call('x')", "User.all.each(&:ban)", "eval(File.read('a'))", "script/fix.rb", hole, "User.first.toggle_admin"},
		policy.Destroy: {"User.delete_all", "User.where(a: 1).destroy_all", "User.find(1).update!(a: 1)", "User.all.each { |u| u.destroy }",
			"User.all.each(&:destroy)", "Order.objects.all().delete()", "User::truncate();", "DB::statement('DROP TABLE a')", "Rails.cache.clear",
			"ActiveRecord::Base.connection.execute('TRUNCATE a')", "u = User.first; u.admin = true; u.save!", "Redis.new.flushall"},
	} {
		for _, line := range lines {
			if got := ORM(line); got != want {
				t.Errorf("ORM(%q) = %v, want %v", line, got, want)
			}
		}
	}
}

func TestProgramsPastTheBoundsAreOpaque(t *testing.T) {
	for _, text := range []string{strings.Repeat("(", 100_000), "a = 'x'\n" + strings.Repeat("a = a + a\n", 100)} {
		if !Scan(text, Python).Opaque {
			t.Errorf("%.20q is not opaque", text)
		}
	}
}

func FuzzScan(f *testing.F) {
	for _, c := range programs {
		f.Add(c.text)
	}
	f.Add("import argparse\np = argparse.ArgumentParser()\np.add_argument('x')\nx, y = args.x, {'k': 1}\nfor k, v in y.items():\n  os.environ[k] = v")
	f.Add("for (const [k, v] of Object.entries(a)) { c.push(process.argv[2] ? k : v) }\nswitch (process.argv[2]) { case 'a': a ||= 1 }")
	f.Add("task :a, [:b] => :c do\n  Rake::Task['c'].invoke if ARGV[0]\nend\ndef a(c, b=False):\n  execute(a, b)")
	f.Fuzz(func(t *testing.T, text string) {
		for _, language := range []Language{Python, JavaScript, Ruby, PHP} {
			if p := Scan(text, language); !p.Connects && (p.Evaluates || len(p.Requests)+len(p.Commands) > 0) {
				t.Errorf("reaches out but does not connect: %s", describe(p))
			}
			ScanRun(Run{Language: language, Entry: File{"/a", text}, Args: []string{"a", "--dry-run", "-b"}, Modules: []File{{"/b", text}}})
		}
		Tasks(Run{Entry: File{Text: text}, Args: []string{"a", "-b", "c"}}, nil)
		RakeTask(text, "a", []string{"b"})
		if ORM(text) < policy.Read {
			t.Error("ORM gave no effect")
		}
	})
}
