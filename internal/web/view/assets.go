package view

import (
	"crypto/sha256"
	"embed"
	"encoding/hex"
	"io/fs"
	"net/http"
	"sync"
)

//go:embed assets
var assets embed.FS

// assetVersion changes with any asset, so that a browser may keep each one for good.
var assetVersion = sync.OnceValue(func() string {
	hash := sha256.New()
	names, _ := fs.Glob(assets, "assets/*/*")
	for _, name := range names {
		content, _ := assets.ReadFile(name)
		hash.Write(content)
	}
	return hex.EncodeToString(hash.Sum(nil)[:6])
})

// assetURL has the version in the path, where it also holds for the scripts that a script imports.
func assetURL(name string) string { return "/assets/" + assetVersion() + "/" + name }

// ServeAsset answers GET /assets/{version}/{name...}. Assets say nothing about any project, so they need no session.
func ServeAsset(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Cache-Control", "max-age=31536000, immutable")
	http.ServeFileFS(w, r, assets, "assets/"+r.PathValue("name"))
}
